#version 450
layout(binding = 0) uniform subpassInput unnumbered; // error: input_attachment_index
layout(binding = 1, input_attachment_index = 1) uniform subpassInput single;
layout(binding = 2, input_attachment_index = 2) uniform subpassInputMS several;
layout(binding = 3, input_attachment_index = 3) uniform sampler2D image; // error: cannot be applied

void take(isubpassInput source) {}

void main() {
    subpassLoad(single, 0); // error: no function matches the call 'subpassLoad(subpassInput, int)'
    subpassLoad(several); // error: no function matches
    texelFetch(single, ivec2(0), 0); // error: no function matches
    take(single); // error: no function matches
}
