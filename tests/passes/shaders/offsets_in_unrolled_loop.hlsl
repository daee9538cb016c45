// options: stage="fragment"
// options: stage="fragment", optimize=True
// check-count 9: OpImageSampleImplicitLod ... ConstOffset
Texture2D image : register(t0);
SamplerState smooth : register(s1);

float4 tap(float2 uv, int2 offset) { return image.Sample(smooth, uv, offset); }

float4 main(float2 uv : UV) : SV_Target {
    float4 sum = 0;
    [unroll] for (int y = -1; y <= 1; y++)
        [unroll] for (int x = -1; x <= 1; x++) sum += tap(uv, int2(x, y));
    return sum;
}
