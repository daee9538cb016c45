// check-any: OpDecorate %grid Binding 1
// check-any: %uint_6 = OpConstant %uint 6
// check: OpImageSampleImplicitLod %v4float
// check: OpImageSampleDrefExplicitLod %float
// check: OpImageFetch %v4float
// check: OpImageGather %v4float
// check: OpImageQuerySizeLod %v2uint
// check: OpImageTexelPointer
// check: OpImageWrite
Texture2D<float2> colour;
Texture2D grid[2][3];
SamplerState smooth;
SamplerComparisonState shadow;
RWTexture2D<uint> counts;
[[vk::image_format("rgba8")]] RWTexture2D<float3> target;

float4 main(float2 uv : UV, nointerpolation uint2 at : AT) : SV_Target {
    float2 a = colour.Sample(smooth, uv, int2(1, -1));
    float b = colour.SampleCmpLevelZero(shadow, uv, 0.5);
    float4 c = grid[at.x][NonUniformResourceIndex(at.y)].mips[1][at];
    c += colour.GatherGreen(smooth, uv);
    float width, height;
    colour.GetDimensions(width, height);
    InterlockedMax(counts[at], 3);
    target[at] = c.rgb;
    return float4(a, b, width * height);
}
