// As DXC, Spirula calls any of DXC's intrinsics that fits, in place of the shader's own function.
// options: dialect="dxc"
// buffer 0: f32 4 0*5
// expect 0: f32 4 0.25 2 3 5 6
RWStructuredBuffer<float> result;

float rcp(float x) { return 1; }
float cross(float2 a, float2 b) { return 2; }
float fma(float a, float b, float c) { return 3; }
float noise(float3 at) { return 5; }
namespace own { float sqrt(float x) { return 6; } }

[numthreads(1, 1, 1)]
void main() {
    float x = result[0];
    result[1] = rcp(x);
    result[2] = cross(x.xx, x.xx);
    result[3] = fma(x, x, x);
    result[4] = noise(x);
    result[5] = own::sqrt(x);
}
