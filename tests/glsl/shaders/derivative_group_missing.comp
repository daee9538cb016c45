#version 450
#extension GL_KHR_compute_shader_derivatives : require
layout(local_size_x = 4, derivative_group_linearNV) in; // error: GL_NV_compute_shader_derivatives
void main() {} // error: needs a layout with 'derivative_group_quadsKHR'
