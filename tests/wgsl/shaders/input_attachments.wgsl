// check-any: OpCapability InputAttachment
// check-any: OpDecorate %albedo InputAttachmentIndex 0
// check-any: OpDecorate %ids InputAttachmentIndex 3
// check-any: OpTypeImage %float SubpassData 0 0 0 2 Unknown
// check-any: OpTypeImage %uint SubpassData 0 0 0 2 Unknown
// check-any: OpTypeImage %int SubpassData 0 0 0 2 Unknown
// check-count 3: OpImageRead
enable chromium_internal_input_attachments;

alias Ids = input_attachment<u32>;

@group(0) @binding(0) @input_attachment_index(0) var albedo: input_attachment<f32>;
@group(0) @binding(1) @input_attachment_index(1 + 2) var ids: Ids;
@group(0) @binding(2) @input_attachment_index(1) var steps: input_attachment<i32>;

fn id_in(input_attachment: Ids) -> u32 {
  return inputAttachmentLoad(input_attachment).x;
}

@fragment
fn main() -> @location(0) vec4f {
  return inputAttachmentLoad(albedo) * f32(id_in(ids)) + vec4f(inputAttachmentLoad(steps));
}
