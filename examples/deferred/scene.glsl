#define BALLS 26
#define SEGMENTS 48
#ifndef LIGHTS
#define LIGHTS 4
#endif

struct Ball {
    vec3 centre;
    vec3 radii;
    vec3 colour;
};

struct Light {
    vec3 position;
    vec3 colour;
};

layout(binding = 0) uniform Scene {
    mat4 view_projection;
    vec3 eye;
    Ball balls[BALLS];
    Light lights[LIGHTS];
} scene;
