#version 450
// options: optimize=True
// check-count 1: OpIAdd
// check-count 1: OpIMul
// check-not: OpBitwiseAnd
// check-not: OpBitwiseXor
// check-any: OpIAdd %uint %_ %uint_12
// buffer 0: u32 3 5 0 0 0 0
// expect 0: u32 3 5 15 3 15 15
layout(binding = 0) buffer Data { uint values[]; };

void main() {
    uint a = values[0], b = values[1], none = 0u;
    values[2] = a + 5u + 7u;
    values[3] = ((a & ~none) | (b ^ b)) + b * none;
    values[4] = a * b;
    values[5] = b * a;
}
