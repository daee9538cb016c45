// A bool shares a word with uint fields. Fields with no name are padding, or end the word.
// buffer 0: u32 0x51 0x3 0 0
// expect 0: u32 0x51 0x3 0x72 0x1
// expect 1: u32 1 0 5 3 8
struct Flags {
    bool lit : 1;
    bool hidden : 1;
    uint : 2;
    uint layer : 4;
    uint : 0;
    uint mask : 4;
};
RWStructuredBuffer<Flags> flags : register(u0);
RWStructuredBuffer<uint> result : register(u1);

uint2 both(Flags f)[1] {
    uint2 pairs[1] = { f.layer, f.mask };
    return pairs;
}

[numthreads(1, 1, 1)]
void main() {
    result[0] = flags[0].lit;
    result[1] = flags[0].hidden;
    result[2] = both(flags[0])[0].x;
    result[3] = both(flags[0])[0].y;
    result[4] = sizeof(Flags);
    Flags made = { false, false, 7, 1 };
    made.hidden = 6;
    flags[1] = made;
}
