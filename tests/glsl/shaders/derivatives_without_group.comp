#version 450
#extension GL_NV_compute_shader_derivatives : require
// buffer 0: f32 5
// expect 0: f32 0
layout(binding = 0) buffer Data { float x; };
void main() { x = dFdxFine(x); } // warning: gives zero
