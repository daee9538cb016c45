// Counters follow their buffers through structs and parameters; groupshared memory is not copied.
// buffer 0: u32 0*8
// buffer 1: i32 2
// buffer 2: u32 5 0 0 0
// expect 0: u32 0 0 7 7 7 7 0 0
// expect 1: i32 6
// expect 2: u32 0xfffffffd 4 16 0x3f800000
AppendStructuredBuffer<uint> log;
RWByteAddressBuffer raw;
groupshared uint arrivals;

struct Sink { AppendStructuredBuffer<uint> buffer; void put(uint value) { buffer.Append(value); } };
Sink make(AppendStructuredBuffer<uint> buffer) { Sink sink = { buffer }; return sink; }
void arrive(inout uint count) { InterlockedAdd(count, 1); }

[numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex) {
    if (thread == 0)
        arrivals = 0;
    GroupMemoryBarrierWithGroupSync();
    make(log).put(7);
    arrive(arrivals);
    GroupMemoryBarrierWithGroupSync();
    if (thread == 0) {
        uint size;
        raw.GetDimensions(size);
        raw.InterlockedMin(0, int(arrivals) - 7);
        raw.Store2(4, uint2(arrivals, size));
        raw.Store<float>(12, 1);
    }
}
