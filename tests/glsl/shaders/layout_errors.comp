#version 450
layout(binding = 0) buffer Misaligned { layout(offset = 2) float a; }; // error: a multiple of 4
layout(binding = 1) buffer Overlapping {
    layout(offset = 0) vec4 b;
    layout(offset = 8) float c; // error: lies inside another member
};
layout(binding = 2, align = 3) buffer Odd { float d; }; // error: a power of two
layout(binding = 3, std430) uniform Tight { float e; }; // error: GL_EXT_scalar_block_layout
layout(binding = 4, packed) uniform Packed { float f; }; // error: Vulkan has no 'packed'
layout(push_constant) uniform First { float g; };
layout(push_constant) uniform Second { float h; }; // error: only one 'push_constant'
uniform Unbound { float i; }; // error: has no binding
uniform float loose; // error: no loose uniforms
layout(binding = 5) uniform Holder { sampler2D image; }; // error: cannot hold an opaque type
layout(bindng = 6, binding = 6) uniform Typo { float j; }; // error: did you mean 'binding'?
float Holder; // error: already the name of a block
void main() {}
