#version 450
// buffer 0: f32 2
// expect 1: f32 2 0 0 2  1 2 0 3 4 0 0 0 1  7 1 2 6  2 1 3  5 11  7 10  1 1 -2
layout(binding = 0) buffer In { float two; };
layout(binding = 1) buffer Out { float result[]; };
int next = 0;

void put(float x) { result[next++] = x; }
void put(vec2 v) { put(v.x); put(v.y); }
void put(vec3 v) { put(v.xy); put(v.z); }

void main() {
    mat2 diagonal = mat2(two), square = mat2(1, vec2(two, 3), 4);
    put(diagonal[0]); put(diagonal[1]);
    mat3 grown = mat3(square);
    put(grown[0]); put(grown[1]); put(grown[2]);
    vec4 v = vec4(0, 1, two, 3);
    v.wx = vec2(6, 7);
    put(v.xy); put(v.ba);
    put(vec3(v.zyx.xy, square[1]));
    put(vec2(1, two) * square);
    put(square * vec2(1, two));
    put(vec3(bool(two), uint(two - 0.5), int(-two - 0.5)));
}
