#version 450
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
// options: target_env="vulkan1.2"
// check: OpMemoryModel Logical Vulkan
// check: OpLoad %uint %_ MakePointerVisible|NonPrivatePointer %uint_2
// check: OpStore %_ %_ MakePointerAvailable|NonPrivatePointer %uint_5
// check: OpAtomicStore %_ %uint_5 %uint_68
// check: OpControlBarrier %uint_2 %uint_2 %uint_264
// check-not: Coherent
layout(binding = 0) buffer Data { workgroupcoherent uint near; coherent uint far; uint flag; };

void main() {
    far = near;
    atomicStore(flag, 1u, gl_ScopeQueueFamily, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
    controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsShared,
                   gl_SemanticsAcquireRelease);
}
