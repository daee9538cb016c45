#version 460
#extension GL_NV_ray_tracing : require
// options: target_env="vulkan1.0"
// options: target_env="vulkan1.2", optimize=True
// check-not: RayTracingKHR
// check-any: OpCapability RayTracingNV
// check-any: OpDecorate %shadow Location 2
// The call names the payload by number, yet it reads and writes it.
// check: OpStore %shadow
// check: OpTraceNV ... %int_2
// check: OpLoad %float %shadow
// check: OpExecuteCallableNV %uint_0 %int_7
layout(binding = 0) uniform accelerationStructureNV scene;
layout(shaderRecordNV) buffer Record { vec3 sun; };
layout(location = 0) rayPayloadInNV vec3 colour;
layout(location = 2) rayPayloadNV float shadow;
hitAttributeNV vec2 weights;
void main() {
    shadow = 1;
    vec3 at = gl_WorldRayOriginNV + gl_HitTNV * gl_WorldRayDirectionNV;
    traceNV(scene, gl_RayFlagsOpaqueNV, 0xff, 0, 0, 1, at, 0.01, sun, 100, 2);
    colour = shadow * vec3(weights, gl_InstanceID);
    executeCallableNV(0, 7); // warning: no 'callableDataNV' has this location
}
