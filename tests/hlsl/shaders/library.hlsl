// With no stage, every function that names its own is an entry point.
// options: target_env="vulkan1.2"
// check-any: OpEntryPoint RayGenerationKHR %launch "launch"
// check-any: OpEntryPoint AnyHitKHR %sift "sift"
// check-any: OpEntryPoint TaskEXT %spawn "spawn"
// check-any: OpEntryPoint MeshEXT %shape "shape"
// check-any: OpDecorate %out_var_TINT PerPrimitiveEXT
// check-any: %work = OpVariable %_ptr_TaskPayloadWorkgroupEXT_Work TaskPayloadWorkgroupEXT
// check-any: OpIgnoreIntersectionKHR
// check-any: OpRayQueryProceedKHR
RaytracingAccelerationStructure scene;
RWTexture2D<float4> image;
struct Light { float4 colour; };

bool is_blocked(RayQuery<RAY_FLAG_FORCE_OPAQUE> query) { return query.Proceed(); }

[shader("raygeneration")]
void launch() {
    RayDesc ray = { 0, 0, 0, 0, 0, 0, 1, 100 };
    RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
    query.TraceRayInline(scene, 0, 255, ray);
    Light light = (Light)is_blocked(query);
    TraceRay(scene, RAY_FLAG_NONE, 255, 0, 0, 0, ray, light);
    image[DispatchRaysIndex().xy] = light.colour;
}

[shader("anyhit")]
void sift(inout Light light, BuiltInTriangleIntersectionAttributes hit) {
    light.colour.xyz = mul(ObjectToWorld3x4(), float4(hit.barycentrics, 0, 1));
    IgnoreHit();
}

struct Work { uint seeds[4]; };
groupshared Work work;

[shader("amplification")] [numthreads(4, 1, 1)]
void spawn(uint thread : SV_GroupIndex) {
    work.seeds[thread] = thread;
    DispatchMesh(1, 1, 1, work);
}

struct Vertex { float4 position : SV_Position; };
struct Face { float tint : TINT; bool hidden : SV_CullPrimitive; };

[shader("mesh")] [numthreads(3, 1, 1)] [outputtopology("triangle")]
void shape(uint thread : SV_GroupIndex, in payload Work given, out vertices Vertex corners[3],
           out indices uint3 triangles[1], out primitives Face faces[1]) {
    SetMeshOutputCounts(3, 1);
    corners[thread].position = given.seeds[thread];
    triangles[0] = uint3(0, 1, 2);
    faces[0] = (Face)0;
}
