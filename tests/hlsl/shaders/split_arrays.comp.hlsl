// A method of a resource whose array was split is called in a branch for each element.
// options: flatten_resource_arrays=True
// buffer 0: u32 10 11
// buffer 1: u32 20 21
// buffer 2: u32 30 31
// expect 3: u32 11 21 31
// expect 4: u32 0 7 0
// expect 5: u32 7 0 7
struct Base { ByteAddressBuffer words; };
struct Reader : Base {
    uint second() { return words.Load(4); }
};
ByteAddressBuffer sources[3] : register(t0);
RWStructuredBuffer<uint> result : register(u3);
RWByteAddressBuffer targets[2] : register(u4);

[numthreads(3, 1, 1)]
void main(uint id : SV_GroupIndex) {
    Reader reader;
    reader.words = sources[0];
    result[id] = sources[id].Load(4) + reader.second() - 11;
    targets[1 - id % 2].Store(4 * id, 7);
}
