#version 450
#extension GL_KHR_compute_shader_derivatives : require
// check: DerivativeGroupQuadsKHR
layout(local_size_x_id = 0, local_size_y = 2, derivative_group_quadsKHR) in;
void main() {}
