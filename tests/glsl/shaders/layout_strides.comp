#version 450
#extension GL_EXT_scalar_block_layout : require
// Each dimension has its own stride, and one struct under three rules is three types.
// check-any: OpDecorate %_ ArrayStride 32
// check-any: OpDecorate %_ ArrayStride 160
// check-any: OpDecorate %_ ArrayStride 480
// check-any: OpMemberDecorate %Wide 2 Offset 976
// check-any: OpDecorate %_ ArrayStride 16
// check-any: OpDecorate %_ ArrayStride 96
// check-any: OpDecorate %_ ArrayStride 288
// check-any: OpMemberDecorate %Narrow 2 Offset 592
// check-any: OpDecorate %_ ArrayStride 80
// check-any: OpMemberDecorate %Tight 2 Offset 484
// check-count 3: OpTypeStruct %v3uint
struct S { uvec3 a; mat2 b[4]; uint c; };
layout(binding = 0, std140) uniform Wide { int u; S s[2][3]; vec2 v; } wide;
layout(binding = 1, std430) buffer Narrow { int u; S s[2][3]; vec2 v; } narrow;
layout(binding = 2, scalar) buffer Tight { int u; S s[2][3]; vec2 v; } tight;

void main() { tight.v = narrow.v + wide.v; }
