#version 450
layout(vertices = 3) out;
layout(location = 0) in vec3 single; // error: must be an array
layout(location = 0) out vec3 four[4]; // error: must have 3 elements

void main() {
    gl_out[0].gl_Position = vec4(0); // error: only its own vertex
    true ? barrier() : barrier(); // error: outside any control flow // error: outside any
    discard; // error: not available in the tess_control stage
}
