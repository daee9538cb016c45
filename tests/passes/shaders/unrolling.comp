#version 450
#extension GL_EXT_control_flow_attributes : require
// Unrolling makes the indices constant, and then the array leaves memory too. A loop with an
// unknown or a huge count keeps its hint.
// options: optimize=True
// check-count 2: OpLoopMerge ... Unroll
// check-not: OpVariable ... Function
// buffer 0: u32 3 0 0 0
// expect 0: u32 3 14 3 400
layout(binding = 0) buffer Data { uint count, squares, counted, many; };

void main() {
    uint table[4];
    [[unroll]] for (uint i = 0u; i < 4u; i++) table[i] = i * i;
    [[unroll]] for (uint i = 0u; i < 4u; i++) {
        if (i > count) continue;
        squares += table[i];
    }
    [[unroll]] for (uint i = 0u; i < count; i++) counted++;
    [[unroll]] for (uint i = 0u; i < 400u; i++) many++;
}
