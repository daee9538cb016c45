alias A = input_attachment<f32>;  // error: needs 'enable chromium_internal_input_attachments;'
alias B = vec2h;  // error: needs 'enable f16;'
const c = 1h;  // error: needs 'enable f16;'
alias D = binding_array<sampler, 2>;  // error: 'binding_array' is not supported

struct Out {
  @builtin(clip_distances) planes: array<f32, 1>,  // error: needs 'enable clip_distances;'
}

fn sum() -> f32 {
  return subgroupAdd(1f);  // error: needs 'enable subgroups;'
}
