// In a byte-address buffer matrices are column-major, whatever is declared, as in Direct3D.
// options:
// options: row_major=True
// buffer 0: f32 0 1 2 3 4 5
// expect 1: f32 2 1 2
struct Rows { row_major float2x3 m[1]; };
ByteAddressBuffer raw : register(t0);
RWStructuredBuffer<float> result : register(u1);

[numthreads(1, 1, 1)]
void main() {
    float2x3 loaded = raw.Load<float2x3>(0);
    result[0] = loaded._12;
    result[1] = loaded._21;
    result[2] = raw.Load<Rows>(0).m[0]._12;
}
