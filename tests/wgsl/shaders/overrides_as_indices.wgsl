// What an override indexes is concrete, so the tiny number is zero before it is scaled.
// options: overrides={"which": 0}
// options:
// expect 0: f32 1
override which = 0;
@group(0) @binding(0) var<storage, read_write> result: f32;

@compute @workgroup_size(1)
fn main() {
  result = 1 + array(1e-60, 0.0)[which] * 1e30 * 1e30;
}
