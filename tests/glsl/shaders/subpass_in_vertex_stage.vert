#version 450
layout(binding = 0, input_attachment_index = 0) uniform subpassInput before; // error: fragment stage
void main() {}
