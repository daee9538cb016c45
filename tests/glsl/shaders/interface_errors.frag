#version 450
#extension GL_ARB_fragment_shader_interlock : require
layout(location = 0) in int index; // error: must be 'flat'
layout(location = 1) in vec3 first;
layout(location = 1, component = 2) in vec2 second; // error: already in use
layout(location = 2) flat in bool truth; // error: cannot hold a 'bool'
in float unplaced; // error: has no location
layout(location = 0) out mat2 turn; // error: cannot be 'mat2'
layout(location = 4) out vec3;

void main() {
    first = vec3(0); // error: it is an input
    gl_Position; // error: not available in the fragment stage
    gl_ClipDistance[8]; // error: at most 8 elements
    endInvocationInterlockARB(); // error: must begin once
}
