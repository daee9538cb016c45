// An `e` is a digit in a hexadecimal number, and only a `p` takes a sign.
// expect 0: u32 0x33800000 0x40400000 0x3f7fffff 0x40000000 0x7f800000 13
RWStructuredBuffer<uint> result;

[numthreads(1, 1, 1)]
void main() {
    result[0] = asuint(0x1p-24f);
    result[1] = asuint(0x1.8p1);
    result[2] = asuint(0x1.fffffep-1F);
    result[3] = asuint(0X.8P+2);
    result[4] = asuint(0x1p99999f);
    result[5] = 0xe-1;
}
