// A ray query stays in its variable, where a local resource is traced back to its global.
// options: target_env="vulkan1.2"
// options: target_env="vulkan1.2", optimize=True
// check-count 1: OpRayQueryProceedKHR
RaytracingAccelerationStructure scene;
RWStructuredBuffer<uint> result;

[numthreads(1, 1, 1)]
void main() {
    RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
    RaytracingAccelerationStructure chosen = scene;
    query.TraceRayInline(chosen, 0, 255, (RayDesc)1);
    result[0] = (uint const)query.Proceed();
}
