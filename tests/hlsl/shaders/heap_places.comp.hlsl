// options: resource_heap_binding=(0, 0), sampler_heap_binding=(2, 5)
// check-any: OpDecorate %ResourceDescriptorHeap Binding 0
// check-any: OpDecorate %result Binding 1
// check-any: OpDecorate %SamplerDescriptorHeap DescriptorSet 2
// check-any: OpDecorate %SamplerDescriptorHeap Binding 5
RWStructuredBuffer<float4> result;

[numthreads(1, 1, 1)]
void main() {
    Texture2D map = ResourceDescriptorHeap[3];
    result[0] = map.SampleLevel(SamplerDescriptorHeap[1], 0.5, 0);
}
