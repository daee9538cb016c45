// buffer 0: f32 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23
// buffer 1: f32 0 1 2 3 4 5 6 7 8 9 10 11
// expect 2: f32 8 13 16 3 4 7

struct Wide { @align(32) @size(20) first: f32, second: f32 }
struct Outer { lead: f32, wide: Wide, after: f32 }
struct Tight { turn: mat2x2f, steps: array<f32, 3>, end: f32 }

@group(0) @binding(0) var<storage> outer: Outer;
@group(0) @binding(1) var<uniform> tight: Tight;
@group(0) @binding(2) var<storage, read_write> result: array<f32, 6>;

@compute @workgroup_size(1)
fn main(@builtin(local_invocation_index) zero: u32) {
  let copy = outer;
  result = array(
    copy.wide.first, outer.wide.second, outer.after,
    tight.turn[zero + 1].y, tight.steps[zero], tight.end,
  );
}
