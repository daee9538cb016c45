// In a byte-address buffer, a literal compares as a uint unless it is negative.
// buffer 0: u32 2 0xffffffff 0xfffffff0
// expect 0: u32 0xffffffff 5 0xfffffffe
RWByteAddressBuffer words;

[numthreads(1, 1, 1)]
void main() {
    words.InterlockedMin(0, -1);
    words.InterlockedMin(4, 5);
    words.InterlockedMax(8, -2);
}
