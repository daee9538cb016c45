// groups: 4 1 1
// expect 0: u32 1 2 3 0

struct Board {
  count: atomic<u32>,
  rows: array<array<u32, 7>, 5>,
  last: vec2u,
}

@group(0) @binding(0) var<storage, read_write> result: array<atomic<u32>, 4>;
var<workgroup> board: Board;
var<private> own: vec2u;

@compute @workgroup_size(3, 2)
fn main(@builtin(local_invocation_index) index: u32) {
  for (var turn = 0u; turn < 3; turn++) {
    var gathered: u32;
    gathered += turn + 1;
    atomicMax(&result[turn], gathered);
  }
  var stale = atomicLoad(&board.count) + board.last.y + own.x;
  for (var cell = 0; cell < 35; cell++) {
    stale += board.rows[cell / 7][cell % 7];
  }
  atomicAdd(&result[3], stale);

  // Leave something behind for the next workgroup to find.
  workgroupBarrier();
  atomicAdd(&board.count, 1);
  if index == 0 {
    board.last = vec2(9);
    for (var cell = 0; cell < 35; cell++) {
      board.rows[cell / 7][cell % 7] = 5;
    }
  }
}
