#version 450
#extension GL_ARB_shader_ballot : require
// The extension depends on 64-bit integers, and so brings their functions.
// check: OpSubgroupBallotKHR
layout(binding = 0) coherent uniform Limits { uint least; };
layout(binding = 1) buffer Data { uvec2 halves, again; };
void main() {
    uint64_t votes = ballotARB(gl_LocalInvocationIndex > least);
    halves = unpackUint2x32(votes);
    again = unpack32(votes);
}
