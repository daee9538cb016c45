#version 450
// Arrays of blocks, and variables of every other kind, have no strides or offsets.
// options: target_env="vulkan1.3"
// check-count 1: ArrayStride
// check-count 1: Offset
layout(binding = 0) buffer Block { float values[4]; } blocks[2];
shared float in_workgroup[4];
float in_private[4];

void main() {
    float in_function[4] = blocks[0].values;
    in_private = in_function;
    in_workgroup = in_private;
    blocks[1].values = in_workgroup;
}
