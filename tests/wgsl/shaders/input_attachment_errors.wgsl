enable chromium_internal_input_attachments;

alias A = input_attachment<bool>;  // error: the type must be f32, i32 or u32
alias B = input_attachment<vec4f>;  // error: the type must be f32, i32 or u32
alias C = input_attachment<4>;  // error: the type must be f32, i32 or u32
alias D = input_attachment<f32, f32>;  // error: expected 'input_attachment<T>'
alias E = input_attachment;  // error: needs a template list
alias F = input_atachment<f32>;  // error: did you mean 'input_attachment'?
alias G = vec3ff;  // error: did you mean 'vec3f'?

@group(0) @binding(0) var plain: input_attachment<f32>;  // error: needs '@input_attachment_index'
@group(0) @binding(1) @input_attachment_index(0) var other: sampler;  // error: only for an input attachment
@group(0) @binding(2) @input_attachment_index(-1) var low: input_attachment<f32>;  // error: at least 0
@group(0) @binding(3) var picture: texture_2d<f32>;

fn misuse() {
  _ = textureLoad(low, vec2(0), 0);  // error: no overload matches 'textureLoad(input_attachment<f32>,
  _ = inputAttachmentLoad(picture);  // error: no overload matches
}
