// options: flatten_resource_arrays=True
// check-count 4: OpImageSampleImplicitLod
// check-count 3: OpImageRead
// check-count 3: OpImageWrite
Texture2D maps[2];
SamplerState samplers[2];
RWTexture2D<float4> targets[3];

void main(float2 uv : UV, uint i : I, uint j : J) {
    targets[i][uv] += maps[i].Sample(samplers[j], uv);
}
