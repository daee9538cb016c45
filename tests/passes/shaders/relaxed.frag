#version 310 es
// An operation has the highest precision among its operands, and a constant has none.
// check: OpDecorate $doubled RelaxedPrecision
// check: $doubled = OpFMul
// check-count 4: OpDecorate %_ RelaxedPrecision
precision highp float;
layout(location = 0) in mediump float rough;
layout(location = 1) in float fine;
layout(location = 0) out float result;

void main() { result = rough * 2.0 + (rough - fine); }
