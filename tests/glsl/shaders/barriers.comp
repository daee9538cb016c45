#version 450
#extension GL_KHR_shader_subgroup_basic : require
// The semantics are acquire-release (8) with buffers (64), shared memory (256) and images (2048).
// check: OpControlBarrier %uint_2 %uint_2 %uint_264
// check: OpMemoryBarrier %uint_1 %uint_2376
// check: OpMemoryBarrier %uint_1 %uint_72
// check: OpMemoryBarrier %uint_1 %uint_2056
// check: OpMemoryBarrier %uint_1 %uint_264
// check: OpMemoryBarrier %uint_2 %uint_2376
// check: OpControlBarrier %uint_3 %uint_3 %uint_2376
// expect 0: u32 3 2 1 0 6
layout(local_size_x = 4) in;
layout(binding = 0) buffer Result { uint reversed[4], sum; };
shared uint tile[4];

void main() {
    uint i = gl_LocalInvocationIndex;
    tile[i] = i;
    barrier();
    reversed[i] = tile[3 - i];
    atomicAdd(sum, i);
    memoryBarrier();
    memoryBarrierBuffer();
    memoryBarrierImage();
    memoryBarrierShared();
    groupMemoryBarrier();
    subgroupBarrier();
}
