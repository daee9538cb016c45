#version 450
// The highest index sizes the array.
// check: OpCapability ClipDistance
// check: OpTypeArray %float %uint_3
// check-not: OpCapability CullDistance
void main() { gl_ClipDistance[2] = 1.0; }
