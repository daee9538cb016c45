#version 450
// push: f32 1 2 3 0 0 0 0 0 9
// expect 0: f32 3 9
layout(push_constant) uniform Push { float list[3]; layout(offset = 32) float far; };
layout(binding = 0) buffer Result { float last, other; };
void main() { last = list[2]; other = far; }
