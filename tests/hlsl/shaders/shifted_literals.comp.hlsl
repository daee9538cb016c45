// A shifted literal is a uint if the amount is, and else an int.
// buffer 0: u32 31 0*5
// expect 0: u32 31 1 0xffffffff 0 1 2
RWStructuredBuffer<uint> result;

[numthreads(1, 1, 1)]
void main() {
    uint amount = result[0];
    result[1] = ~0 >> amount;
    result[2] = ~0 >> (int)amount;
    result[3] = (1 << amount) < 0;
    result[4] = (1 << (int)amount) < 0;
    result[5] = 0x100000000 >> amount;
}
