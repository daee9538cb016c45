// buffer 0: f32 2.5 -7 8 0.25
// expect 1: f32 2 -1 -2 0.5 8 4 0.5 2 0.25 1 40 2.5 0.0625
// expect 2: u32 3 3 0x10000000 0x4100 33 40 0xff0200 20 0x40040000 8 8 16 24
StructuredBuffer<float4> source : register(t0);
RWStructuredBuffer<float> floats : register(u1);
RWStructuredBuffer<uint> words : register(u2);

[numthreads(1, 1, 1)]
void main() {
    float4 v = source[0];
    float exponent, whole;
    floats[0] = round(v.x);
    floats[1] = sign(v.y);
    floats[2] = fmod(v.y, v.x);
    floats[3] = frexp(v.z, exponent);
    floats[4] = max(v.z, 1);
    floats[5] = exponent;
    floats[6] = modf(v.x, whole);
    floats[7] = whole;
    floats[8] = saturate(v.w);
    floats[9] = all(v) && !any(isnan(v)) && all(isfinite(v));
    floats[10] = ldexp(v.x, 4);
    floats[11] = f16tof32(f32tof16(v.x));
    floats[12] = lit(v.x, v.w, 2).z;

    uint eight = v.z;
    uint64_t wide = uint64_t(eight) << 37 | uint64_t(eight) << 30;
    words[0] = countbits(eight - 1);
    words[1] = firstbithigh(eight);
    words[2] = reversebits(eight);
    words[3] = f32tof16(v.x);
    words[4] = firstbitlow(wide);
    words[5] = firstbithigh(wide);
    words[6] = pack_clamp_u8(int4(v.y, v.x, 300, 0));
    words[7] = dot4add_u8packed(0x0102, 0x0304, eight + 1);
    uint low, high;
    asuint((double)v.x, low, high);
    words[8] = high;
    // The windows of the source start at its bytes 0, 1, 2 and 3.
    uint4 distances = msad4(eight, uint2(0x20181000, 0), 0);
    for (uint n = 0; n < 4; n++)
        words[9 + n] = distances[n];
}
