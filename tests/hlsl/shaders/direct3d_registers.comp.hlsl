// Each column of a column-major matrix has a register, whatever its scalar or its height.
// options: layout="dx"
// buffer 0: f32 1 0 0 0 2 0 0 0 3 4 0 0 i32 5 6 0 0 7 8 0 0
// expect 1: f32 1 2 3 4 7 6
cbuffer Constants : register(b0) {
    float1x3 wide;
    float after;
    int2x2 whole;
};
RWStructuredBuffer<float> result : register(u1);

[numthreads(1, 1, 1)]
void main() {
    for (uint n = 0; n < 3; n++)
        result[n] = wide[0][n];
    result[3] = after;
    result[4] = whole._12;
    result[5] = whole[1].x;
}
