#version 450
#extension GL_KHR_memory_scope_semantics : require
layout(binding = 0) readonly buffer In { uint a; } source;
layout(binding = 1) writeonly buffer Out { uint b; } sink;
layout(binding = 2) buffer Data { uint c; };
layout(binding = 3, r32f) readonly uniform image2D image;
layout(binding = 4) uniform image2D formless; // error: needs a format
const int BUFFER = gl_StorageSemanticsBuffer, DEVICE = gl_ScopeDevice;

void take(image2D any) {}

void main() {
    uint local;
    source.a = 1; // error: read-only
    local = sink.b; // error: 'writeonly'
    imageStore(image, ivec2(0), vec4(0)); // error: 'readonly'
    take(image); // error: lacks a memory qualifier
    atomicAdd(local, 1); // error: a buffer's member or a shared variable
    atomicLoad(c, DEVICE, BUFFER, gl_SemanticsRelease); // error: a load cannot release
    atomicCompSwap(c, 0, 1, DEVICE, 0, 0, BUFFER, gl_SemanticsAcquire); // error: stronger
}
