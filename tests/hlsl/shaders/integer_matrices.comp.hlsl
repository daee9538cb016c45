// Matrices of integers are column-major by default in every kind of buffer, as in Direct3D.
// buffer 0: i32 11 21 12 22 13 23
// buffer 1: i32 11 21 12 22 13 23
// buffer 2: i32 11 21 12 22 13 23 0*6
// push: i32 11 21 12 22 13 23
// expect 1: i32 11 21 12 -1 14 23
// expect 2: i32 11 21 12 22 13 23  1 4 2 5 3 6
// expect 3: i32 12 23 13 21 12 22
struct Columns { int2x3 m; };
StructuredBuffer<Columns> structs : register(t0);
RWStructuredBuffer<int2x3> bare : register(u1);
RWByteAddressBuffer raw : register(u2);
RWStructuredBuffer<int> result : register(u3);
[[vk::push_constant]] Columns pushed;

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
    result[0] = structs[0].m._12;
    result[1] = structs.Load(0).m[zero + 1][zero + 2];
    result[2] = raw.Load<int2x3>(0)._13;
    result[3] = raw.Load<Columns>(0).m._21;
    result[4] = pushed.m._12;
    result[5] = pushed.m[1].y;
    bare[0][zero + 1][1] = -1;
    InterlockedAdd(bare[0][0][2], 1);
    raw.Store(24, int2x3(1, 2, 3, 4, 5, 6));
}
