#version 450
#extension GL_EXT_shared_memory_block : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
// options: target_env="vulkan1.2"
// check-any: OpCapability WorkgroupMemoryExplicitLayout8BitAccessKHR
// check-any: OpCapability WorkgroupMemoryExplicitLayout16BitAccessKHR
// check-not: Aliased
shared Small { uint8_t bytes[4]; float16_t weight; };
void main() { bytes[1] = uint8_t(weight); }
