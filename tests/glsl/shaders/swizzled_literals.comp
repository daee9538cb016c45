#version 450
// expect 0: f32 0.5 0.5 2 2
layout(binding = 0) buffer Data { vec4 v; };
void main() { v = vec4(0.5.xx, 2.0f.ss); }
