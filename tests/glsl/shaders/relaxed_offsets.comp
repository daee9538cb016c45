#version 450
// With HLSL's offsets a vector may follow a scalar, and the array's stride follows from that.
// options: hlsl_offsets=True
// buffer 0: f32 0 1 2 3 4 5 6 7
// expect 0: f32 7 1 2 3 4 5 6 7
struct Body { float mass; vec3 speed; };
layout(binding = 0) buffer Bodies { Body bodies[]; };

void main() { bodies[0].mass = bodies[1].speed.z; }
