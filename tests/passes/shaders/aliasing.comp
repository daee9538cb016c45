#version 450
// Two indices may be equal, so neither the first store nor the second load may go.
// buffer 0: u32 2 2 7 0 0
// expect 0: u32 2 2 9 7 9
layout(binding = 0) buffer Data { uint values[]; };

void main() {
    uint i = values[0], j = values[1];
    uint before = values[i];
    values[j] = 8u;
    values[j] = values[i] + 1u;
    values[3] = before;
    values[4] = values[i];
}
