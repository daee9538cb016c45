#version 450
// check-any: OpMemberDecorate %In 0 NonWritable
// check-any: OpMemberDecorate %Out 0 NonReadable
// check-any: OpMemberDecorate %Mixed 0 Coherent
// check-any: OpMemberDecorate %Mixed 1 Volatile
// check-not: OpMemberDecorate %Mixed 2 Coherent
// check-any: OpDecorate %image Restrict
// check-any: OpDecorate %image NonReadable
layout(binding = 0) readonly buffer In { float a; };
layout(binding = 1) writeonly buffer Out { float b; };
layout(binding = 2) buffer Mixed { coherent float c; volatile float d; float e; };
layout(binding = 3, r32f) restrict writeonly uniform image2D image;

void paint(layout(r32f) writeonly image2D target) { imageStore(target, ivec2(0), vec4(c + d + e)); }

void main() {
    b = a;
    paint(image);
}
