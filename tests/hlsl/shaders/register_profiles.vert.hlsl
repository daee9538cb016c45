// check-any: OpDecorate %own Binding 2
// check-any: OpDecorate %general Binding 5
Buffer<float4> own : register(t0) : register(ps, t1) : register(vs_5_0, t2);
Buffer<float4> general : register(ps, t4) : register(t5);
float4 main() : SV_Position { int; return own[0] + general[0]; }
