// options: target_env="vulkan1.1"
// check: $x = OpGroupNonUniformPartition... %v4uint
// check: $y = OpGroupNonUniformPartition... %v4uint
// check: $mask = OpBitwiseAnd %v4uint $x $y
// check: OpGroupNonUniformIAdd %uint %uint_3 PartitionedExclusiveScan...
// check: OpGroupNonUniformBallotBitCount %uint %uint_3 ExclusiveScan
// check: OpReadClockKHR %ulong %uint_3
RWStructuredBuffer<uint> result;

[numthreads(8, 8, 1)]
void main(uint2 id : SV_GroupThreadID) {
    uint4 mask = WaveMatch(uint2x2(id, id / 2));
    result[0] = WaveMultiPrefixSum(id.x, mask);
    result[1] = WaveMultiPrefixCountBits(id.y > 0, mask);
    result[2] = vk::ReadClock(vk::SubgroupScope);
}
