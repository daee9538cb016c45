#version 450
#extension GL_EXT_shared_memory_block : require
// Blocks lie on the same memory, so a store to one is seen through the other.
// options: target_env="vulkan1.2"
// check-any: OpCapability WorkgroupMemoryExplicitLayoutKHR
// check-count 2: Aliased
// check-any: ArrayStride 16
// buffer 0: u32 7 1 0
// expect 0: u32 0x3f800000 1 7
layout(binding = 0) buffer Data { uint data[3]; };

struct Cell { uint count; bool is_set; };
shared Words { uint first; layout(offset = 16) Cell cell; };
layout(std140) shared;
shared Floats { float values[2]; } floats;

void main() {
    first = 3;
    cell = Cell(data[0], data[1] != 0);
    floats.values[0] = 1.0;
    Cell copy = cell;
    data = uint[](first, uint(copy.is_set), floatBitsToUint(floats.values[1]));
}
