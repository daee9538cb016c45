// The shader's own function wins a tie with an intrinsic, and a method hides the intrinsic.
// buffer 0: f32 4 0*4
// expect 0: f32 4 7 0.25 9 0.25
RWStructuredBuffer<float> result;

float rcp(float x) { return 7; }
struct Scale {
    float rsqrt(float x) { return 9; }
    float of(float2 v) { return rsqrt(v).x; }  // warning: is cut down
};

[numthreads(1, 1, 1)]
void main() {
    float x = result[0];
    Scale scale;
    result[1] = rcp(x);
    result[2] = rcp(x.xx).y;
    result[3] = scale.of(x.xx);
    result[4] = rsqrt(x * x);
}
