// Robust buffer access is off, so only the compiler's clamps keep these in bounds.
// buffer 0: i32 5 -1 1000000
// buffer 1: u32 10 11 12 13 77 0*3 20 21 22 23 30 31 32
// expect 1: u32 10 11 12 99 77 0*3 20 21 22 98 30 31 97
// expect 2: u32 13 13 32 32 23 3 6 9 2 41 3

struct Guarded {
  fixed: array<u32, 4>,
  guard: u32,
  lanes: vec4u,
  tail: array<u32>,
}

@group(0) @binding(0) var<storage> far: array<i32, 3>;
@group(0) @binding(1) var<storage, read_write> data: Guarded;
@group(0) @binding(2) var<storage, read_write> seen: array<u32, 11>;

const table = array(1u, 2u, 3u);
var<private> kept = array(4u, 5u, 6u);
var<workgroup> common_cells: array<u32, 2>;

fn length_through(p: ptr<storage, array<u32>, read_write>) -> u32 {
  p[far[2]] = 97u;
  return arrayLength(p);
}

@compute @workgroup_size(1)
fn main() {
  seen[0] = data.fixed[far[0]];
  seen[1] = data.fixed[far[1]];
  seen[2] = data.tail[far[2]];
  seen[3] = data.tail[500];
  seen[4] = data.lanes[far[0]];
  seen[5] = table[far[1]];
  seen[6] = kept[far[2]];
  let value = array(7u, 8u, 9u);
  seen[7] = value[far[0]];
  var columns = mat2x2f(0, 0, 1, 2);
  seen[8] = u32(columns[far[2]][far[1]]);
  common_cells[far[2]] = 41u;
  seen[9] = common_cells[1];
  data.fixed[far[0]] = 99u;
  data.lanes[far[1]] = 98u;
  seen[10] = length_through(&data.tail);
}
