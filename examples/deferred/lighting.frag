#version 450
// The second subpass reads what the first stored at this pixel, and lights it.
#include "scene.glsl"

layout(input_attachment_index = 0, binding = 1) uniform subpassInput positions;
layout(input_attachment_index = 1, binding = 2) uniform subpassInput normals;
layout(input_attachment_index = 2, binding = 3) uniform subpassInput colours;

layout(location = 0) out vec4 pixel;

// How much light gets past the balls. The last ball is the ground.
float visibility(vec3 position, vec3 to_light, float range) {
    float seen = 1.0;
    for (int i = 0; i < BALLS - 1; i++) {
        vec3 to_ball = scene.balls[i].centre - position;
        float along = dot(to_ball, to_light);
        if (along > 0.0 && along < range) {
            float gap = length(to_ball - along * to_light) - scene.balls[i].radii.x;
            seen *= smoothstep(-0.06, 0.06, gap / along);
        }
    }
    return seen;
}

void main() {
    vec3 position = subpassLoad(positions).xyz;
    vec3 normal = subpassLoad(normals).xyz;
    vec4 colour = subpassLoad(colours);
    vec3 to_eye = normalize(scene.eye - position);

    vec3 sum = 0.004 * colour.rgb;
    for (int i = 0; i < LIGHTS; i++) {
        vec3 offset = scene.lights[i].position - position;
        float range = length(offset);
        vec3 to_light = offset / range;
        float facing = max(dot(normal, to_light), 0.0) * visibility(position, to_light, range);
        float gloss = pow(max(dot(normal, normalize(to_light + to_eye)), 0.0), 90.0);
        sum += (colour.rgb + gloss) * facing * scene.lights[i].colour / (range * range);
    }
    pixel = vec4(sqrt(sum / (sum + 1.0)) * colour.a, 1.0);
}
