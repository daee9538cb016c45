// options: target_env="vulkan1.2"
// options: target_env="vulkan1.2", allowed_extensions=["SPV_KHR_ray_tracing", "SPV_KHR_ray_cull_mask"]
// check-any: OpCapability RayTracingPositionFetchKHR
// check-any: BuiltIn HitTriangleVertexPositionsKHR
// check-any: BuiltIn CullMaskKHR
// check-any: BuiltIn NumWorkgroups
// check-any: BuiltIn SubgroupId
// check-any: BuiltIn SubgroupLtMask
// check-any: BuiltIn PointCoord
// check-any: BuiltIn SamplePosition
[[vk::ext_extension("SPV_KHR_ray_tracing_position_fetch"), vk::ext_capability(5336)]]
[[vk::ext_builtin_input(5335)]] static const float3 corners[3];
[[vk::ext_builtin_input(6021)]] static const uint cullMask;
[[vk::ext_builtin_input(24)]] static const int3 groups;
[[vk::ext_builtin_input(40)]] static const uint wave;
[[vk::ext_builtin_input(4420)]] static const uint4 lowerLanes;
[[vk::ext_builtin_input(16)]] static const float2 inPoint;
[[vk::ext_builtin_input(19)]] static const float2 inPixel;
RWStructuredBuffer<uint> result;
struct Payload { float3 corner; };

[shader("closesthit")]
void hit(inout Payload payload, BuiltInTriangleIntersectionAttributes where) {
    payload.corner = corners[cullMask % 3];
}

[shader("compute")] [numthreads(1, 1, 1)]
void count() { result[wave] = groups.y + lowerLanes.x; }

[shader("pixel")]
float4 shade() : SV_Target { return float4(inPoint, inPixel); }
