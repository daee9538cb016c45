#version 450
#extension GL_EXT_shader_16bit_storage : require
#extension GL_NV_cooperative_matrix : require // error: GL_NV_cooperative_matrix is not supported
#extension GL_EXT_made_up : enable // warning: GL_EXT_made_up is not supported
layout(binding = 0) buffer Data { float16_t h; };
int64_t wide; // error: needs the extension GL_EXT_shader_explicit_arithmetic_types_int64
void main() {
    h += h; // error: needs the extension GL_EXT_shader_explicit_arithmetic_types_float16
    subgroupElect(); // error: needs the extension GL_KHR_shader_subgroup_basic
    [[unroll]] while (false) {} // error: GL_EXT_control_flow_attributes
}
