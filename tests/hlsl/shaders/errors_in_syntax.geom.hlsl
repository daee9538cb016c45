struct Vertex { float4 position : SV_Position; static const int count; };
cbuffer { float a; };  // error: expected a name
float b : 3;  // error: expected a semantic
Texture2D c : register(sampler, t0);  // error: is not a register
Texture2D map;
bool operator==(Vertex x, Vertex y) { return true; }  // error: must be a member
void byValue(PointStream<Vertex> stream) {}  // error: must be 'inout'

[maxvertexcount(1)]
void main(point Vertex corners[1], inout PointStream<Vertex> stream) {
    auto d = 1;  // error: reserved word
    const int Vertex::count = 1;  // error: inside a function
    float4 e = map[uint3(0, 0, 0)];  // error: takes a 'uint2' index
    float f = ResourceDescriptorHeap[0];  // error: cannot convert
    SamplerState g = ResourceDescriptorHeap[0];  // error: cannot convert
    true ? map.mips : map.mips;  // error: cannot be applied
    vk::ReadClock(vk::WorkgroupScope);  // error: a clock's scope
}
