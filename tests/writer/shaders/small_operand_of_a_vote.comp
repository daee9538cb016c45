// Only the last operand is a 16-bit float, and that is more than storage.
// check-any: OpCapability Float16
#version 450
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_shader_subgroup_extended_types_float16 : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { float16_t small; bool same; };

void main() {
    same = subgroupAllEqual(small);
}
