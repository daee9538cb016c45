enable chromium_internal_input_attachments;

var<workgroup> tile: f32;
@group(0) @binding(0) var<storage, read_write> tally: f32;
@group(0) @binding(1) var<uniform> one: f32;
@group(0) @binding(1) var<uniform> another: f32;  // error: have the same '@group' and '@binding'
@group(0) @binding(2) @input_attachment_index(0) var below: input_attachment<f32>;

fn slope() -> f32 {
  return dpdx(1.0);  // error: 'dpdx' cannot be used in a vertex shader
}

@vertex
fn shape() -> @builtin(position) vec4f {
  _ = tally;  // error: a writable buffer or texture cannot be used in a vertex shader
  return vec4(slope());
}

@fragment
fn shade() {
  _ = tile;  // error: a 'workgroup' variable cannot be used in a fragment shader
  _ = one + another;
}

@compute @workgroup_size(1)
fn count() {
  _ = below;  // error: an input attachment cannot be used in a compute shader
  discard;  // error: 'discard' cannot be used in a compute shader
}
