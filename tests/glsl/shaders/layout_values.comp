#version 450
// Word k of the source holds k, so each result says where its member lies.
// buffer 0: f32 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30
// buffer 0: f32 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51
// expect 1: f32 4 7 12 17 21 32 40 48
struct Inner { mat2 turn; };
layout(binding = 0, std140, row_major) uniform Source {
    float first;
    vec3 triple;
    float after;
    float list[2];
    Inner inherited;
    layout(offset = 112, column_major) mat2 upright;
    layout(align = 32) float aligned;
    layout(offset = 180, align = 16) float both;
};
layout(binding = 1) buffer Result { float result[8]; };

void main() {
    result = float[](triple.x, after, list[1], inherited.turn[1][0], inherited.turn[1][1],
                     upright[1][0], aligned, both);
}
