#version 450
// check-any: OpCapability InputAttachment
// check-not: StorageImageMultisample
// check-any: OpDecorate %layers InputAttachmentIndex 6
// check-any: OpTypeImage %float SubpassData 0 0 0 2 Unknown
// check-any: OpTypeImage %int SubpassData 0 0 0 2 Unknown
// check-any: OpTypeImage %uint SubpassData 0 0 0 2 Unknown
// check-any: OpTypeImage %float SubpassData 0 0 1 2 Unknown
// check-any: OpTypeImage %int SubpassData 0 0 1 2 Unknown
// check-any: OpTypeImage %uint SubpassData 0 0 1 2 Unknown
// check: $origin = OpConstantComposite %v2int %int_0 %int_0
// check: OpImageRead %v4uint %_ $origin Sample %int_3
// check-count 7: OpImageRead
// check-count 3: OpImageRead ... Sample
layout(binding = 0, input_attachment_index = 0) uniform subpassInput f;
layout(binding = 1, input_attachment_index = 1) uniform isubpassInput i;
layout(binding = 2, input_attachment_index = 2) uniform usubpassInput u;
layout(binding = 3, input_attachment_index = 3) uniform subpassInputMS fs;
layout(binding = 4, input_attachment_index = 4) uniform isubpassInputMS is;
layout(binding = 5, input_attachment_index = 5) uniform usubpassInputMS us;
layout(binding = 6, input_attachment_index = 6) uniform subpassInput layers[2];
layout(constant_id = 0) const int LAYER = 1;
layout(location = 0) out vec4 color;

vec4 read(subpassInput source) { return subpassLoad(source); }

void main() {
    color = subpassLoad(f) + subpassLoad(i) + subpassLoad(u) + read(layers[LAYER]);
    color += subpassLoad(fs, 1) + subpassLoad(is, 2) + subpassLoad(us, 3);
}
