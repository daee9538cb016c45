#version 450
// options: optimize=True
// check-count 2: OpVectorShuffle
// check-not: OpCompositeExtract
// check: $a = OpLoad %v4float %a
// check: $first_two = OpVectorShuffle %v2float $a $a 0 1
// check: OpStore %same $a
// check: OpStore %composed $first_two
// check: OpVectorShuffle %v3float $a %_ 2 5 0
layout(location = 0) in vec4 a;
layout(location = 1) in vec4 b;
layout(location = 0) out vec4 same;
layout(location = 1) out vec2 composed;
layout(location = 2) out vec3 mixed;

void main() {
    same = vec4(a.xy, a.z, a.w);
    composed = a.zyx.zy;
    mixed = vec3(a.z, b.y, a.x);
}
