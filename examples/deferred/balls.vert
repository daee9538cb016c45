#version 450
// Each instance is one ball: a grid of SEGMENTS x SEGMENTS quads, wrapped around it.
#include "scene.glsl"

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec3 colour;

const float PI = 3.14159265;
const ivec2 CORNERS[6] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};

void main() {
    int quad = gl_VertexIndex / 6;
    ivec2 cell = ivec2(quad % SEGMENTS, quad / SEGMENTS) + CORNERS[gl_VertexIndex % 6];
    vec2 angle = vec2(cell) * vec2(2.0 * PI, PI) / float(SEGMENTS);
    vec3 direction = vec3(cos(angle.x) * sin(angle.y), cos(angle.y), sin(angle.x) * sin(angle.y));

    Ball ball = scene.balls[gl_InstanceIndex];
    position = ball.centre + direction * ball.radii;
    normal = direction / ball.radii;
    colour = ball.colour;
    gl_Position = scene.view_projection * vec4(position, 1.0);
}
