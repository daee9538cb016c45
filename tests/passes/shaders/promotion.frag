#version 450
// Variables, structs and arrays with constant indices all leave memory, across calls too.
// options: optimize=True
// check-not: OpVariable ... Function
// check-not: OpVariable ... Private
// check-not: OpFunctionCall
// check-count 1: OpLoad
// check: $x = OpLoad %float %x
// check: $product = OpFMul %float $x %float_6
// check: OpCompositeConstruct %v4float $product %float_3 $x %float_1
layout(location = 0) in float x;
layout(location = 0) out vec4 color;

struct Pair { float first; float rest[2]; };
float gain = 3.0;

void twice(inout float value) { value += value; }

void main() {
    Pair pair;
    pair.first = gain;
    pair.rest[1] = x;
    twice(gain);
    vec4 result = vec4(1.0);
    result.x = pair.rest[1] * gain;
    result.yz = vec2(pair.first, x);
    color = result;
}
