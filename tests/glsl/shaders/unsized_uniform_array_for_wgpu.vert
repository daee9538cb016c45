#version 450
#extension GL_EXT_uniform_buffer_unsized_array : require
// options: target_env="wgpu"
layout(binding = 0) uniform Points { vec4 points[]; };
void main() { gl_Position = points[gl_VertexIndex]; } // error: wgpu has no runtime-sized array
