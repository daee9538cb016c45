#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
// check-any: OpExtension "SPV_AMD_gpu_shader_half_float"
// check: OpExtInst %v2half $set InterpolateAtCentroid
// check: OpExtInst %v2half $set InterpolateAtOffset
layout(location = 0) in f16vec2 uv;
layout(location = 0) out vec2 colour;
void main() { colour = interpolateAtCentroid(uv) + interpolateAtOffset(uv, f16vec2(0.25)).y; }
