// Each heap takes the lowest free binding, and has an array for each type.
// options: target_env="vulkan1.2"
// check-any: OpDecorate %fixed Binding 1
// check-count 3: OpDecorate %ResourceDescriptorHeap... Binding 0
// check-any: OpDecorate %SamplerDescriptorHeap Binding 2
// check-any: OpDecorate %counter_var_ResourceDescriptorHeap Binding 3
// check-any: OpDecorate %ResourceDescriptorHeap... Coherent
// check-any: OpCapability SampledImageArrayNonUniformIndexing
// check-not: OpTypeImage %float 3D
struct Material { uint albedo; float4 tint; };
Texture2D fixed : register(t1);

float4 uncalled() { return ((Texture3D)ResourceDescriptorHeap[0])[uint3(0, 0, 0)]; }
float4 fetch(Texture2D map, float2 uv) {
    SamplerState smooth = SamplerDescriptorHeap[0];
    return map.Sample(smooth, uv);
}

float4 main(float2 uv : UV, uint index : INDEX) : SV_Target {
    ConstantBuffer<Material> material = ResourceDescriptorHeap[1];
    globallycoherent RWStructuredBuffer<uint> log = ResourceDescriptorHeap[2];
    log[log.IncrementCounter()] = index;
    float4 colour = fetch(ResourceDescriptorHeap[NonUniformResourceIndex(index)], uv);
    return colour * material.tint + fetch(fixed, uv);
}
