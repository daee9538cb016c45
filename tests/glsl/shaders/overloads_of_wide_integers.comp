#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
// An unsigned number widens to a signed type as well as to an unsigned one.
// buffer 0: i64 -5 0 u32 7
// expect 0: i64 -5 7
layout(binding = 0) buffer Data { int64_t wide, greater; uint narrow; };
void main() { greater = max(wide, narrow); }
