#version 310 es
// check: OpDecorate $call RelaxedPrecision
// check: $call = OpFunctionCall
// check-any: OpDecorate %rough RelaxedPrecision
// check-any: OpDecorate %image RelaxedPrecision
// check-not: OpDecorate %fine RelaxedPrecision
precision mediump float;
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 rough;
layout(location = 0) out highp vec4 fine;

vec4 look() { return texture(image, rough); }

void main() { fine = look(); }
