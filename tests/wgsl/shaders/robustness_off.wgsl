// options: robustness=False, zero_workgroup_memory=False
// check-not: UMin
// check-not: OpArrayLength
// check-not: OpControlBarrier
// check-not: OpImageQuerySize

@group(0) @binding(0) var<storage, read_write> data: array<f32>;
@group(0) @binding(1) var picture: texture_2d<f32>;
var<workgroup> tile: array<f32, 8>;

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) i: u32) {
  data[i] = tile[i] + textureLoad(picture, vec2(i), i).x;
}
