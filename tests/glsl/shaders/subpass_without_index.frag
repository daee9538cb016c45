#version 450
#extension GL_EXT_optional_input_attachment_index : require
// check-not: InputAttachmentIndex
// check: OpImageRead
layout(binding = 0) uniform subpassInput depth;
layout(location = 0) out vec4 color;
void main() { color = subpassLoad(depth); }
