#version 450
// The first subpass stores what is seen at each pixel.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 colour;

layout(location = 0) out vec4 stored_position;
layout(location = 1) out vec4 stored_normal;
layout(location = 2) out vec4 stored_colour;

void main() {
    stored_position = vec4(position, 1.0);
    stored_normal = vec4(normalize(normal), 0.0);
    stored_colour = vec4(colour, 1.0);
}
