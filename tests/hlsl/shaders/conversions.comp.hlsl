// Implicit splats and promotions, flat casts, and initializer lists whose braces mean nothing.
// buffer 0: f32 1.5 -2.5 3 4
// expect 1: f32 1.5 1.5 -2 1 1 3 4 2 4 5 7 7 1 9 0.5 3 2
// expect 2: u32 0xffffffff 1 2 0x80000000 0xfffffffc 1
StructuredBuffer<float4> source : register(t0);
RWStructuredBuffer<float> floats : register(u1);
RWStructuredBuffer<uint> words : register(u2);

struct Inner { int whole; float2 pair; };
struct Outer { Inner inner; float rest[2]; };

[numthreads(1, 1, 1)]
void main() {
    float4 v = source[0];
    float2 spread = v.x;
    floats[0] = spread.x;
    floats[1] = spread.y;
    floats[2] = (int)v.y;
    floats[3] = (bool)v.y;

    Outer outer = { v.x, { v.z }, v.w, { 2, 4 } };
    floats[4] = outer.inner.whole;
    floats[5] = outer.inner.pair.x;
    floats[6] = outer.inner.pair.y;
    float flat[5] = (float[5])outer;
    floats[7] = flat[3];
    floats[8] = flat[4];

    float3x3 m = { 1, 2, 3, 4, 5, 6, 7, 8, 9 };
    floats[9] = ((float2x2)m)._22;
    Outer filled = (Outer)(v.z + v.w);
    floats[10] = filled.inner.whole;
    floats[11] = filled.rest[1];
    m._11_33 = m._33_11;
    floats[12] = m[2].z;
    floats[13] = m._m00;
    floats[14] = 1 / 2.0 + 1 / 2;
    floats[15] = ((float2x2)v)[1][0];
    floats[16] = (v.x > 0) + (v.z > 0);

    int minus = int(v.x) - 2;
    uint one = uint(v.x);
    words[0] = minus;
    words[1] = minus > one;
    words[2] = one << (32 + one);
    words[3] = 1 << 31;
    words[4] = minus * 8 >> one;
    words[5] = -minus % 2;
}
