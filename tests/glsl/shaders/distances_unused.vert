#version 450
// check-not: OpCapability ClipDistance
// check-not: OpCapability CullDistance
void main() { gl_Position = vec4(0); }
