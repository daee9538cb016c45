// buffer 0: f32 1 2 3 4 5 6 0 0
// expect 1: f32 9 12 15 14 32 14 32 77 6 -3 4
// expect 2: i32 7 10 15 22 11
ByteAddressBuffer source : register(t0);
RWStructuredBuffer<float> floats : register(u1);
RWStructuredBuffer<int> integers : register(u2);

[numthreads(1, 1, 1)]
void main() {
    float2x3 m = float2x3(source.Load<float3>(0), source.Load<float3>(12));
    float3 row = mul(float2(1, 2), m);
    float2 column = mul(m, m[0]);
    float2x2 square = mul(m, transpose(m));
    float results[] = { row, column, square._11_12_22, transpose(m)[2][1], determinant((float2x2)m), (m * m)._12 };
    for (uint n = 0; n < 11; n++)
        floats[n] = results[n];

    int2x2 whole = (int2x2)source.Load<float4>(0);
    int2x2 squared = mul(whole, whole);
    for (uint n = 0; n < 4; n++)
        integers[n] = squared[n / 2][n % 2];
    integers[4] = mul(int1x2(whole[0]), int2x1(whole[1]));
}
