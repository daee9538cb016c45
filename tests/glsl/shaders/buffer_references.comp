#version 450
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
// options: target_env="vulkan1.2"
// options: target_env="vulkan1.2", optimize=True
// check: OpMemoryModel PhysicalStorageBuffer64
// check: OpTypeForwardPointer
// check: OpLoad %_ %_ Aligned 32
// check: OpLoad %float %_ Aligned 8
// check-any: OpIAdd %ulong %_ %ulong_64
layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 32) buffer Node { Node next; float weight; };
layout(push_constant) uniform Push { uvec2 address; };

void main() {
    Node node = Node(address);
    node[2].weight = node.next.weight;
}
