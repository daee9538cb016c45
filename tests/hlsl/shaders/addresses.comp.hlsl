// What an address points at is always a struct, which Vulkan 1.2 asks of a forward pointer.
// options: target_env="vulkan1.2"
// check: OpLoad %v4float %_ Aligned 16
// check: OpStore %_ %_ Aligned 4
uint64_t address;

[numthreads(1, 1, 1)]
void main() {
    float4 loaded = vk::RawBufferLoad<float4>(address, 16);
    vk::RawBufferStore(address + 16, loaded.x > 0);
}
