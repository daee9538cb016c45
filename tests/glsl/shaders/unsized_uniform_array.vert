#version 450
#extension GL_EXT_uniform_buffer_unsized_array : require
// check: OpTypeRuntimeArray %v4float
layout(binding = 0) uniform Points { float scale; vec4 points[]; };
void main() { gl_Position = points[gl_VertexIndex] * scale; }
