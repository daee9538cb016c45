#version 460
#extension GL_EXT_ray_query : require
// options: target_env="vulkan1.3", optimize=True
layout(binding = 0) uniform accelerationStructureEXT scene;
void main() {
    rayQueryEXT query;
    uint flags = gl_RayFlagsOpaqueEXT;
    flags |= gl_RayFlagsNoOpaqueEXT;
    rayQueryInitializeEXT(query, scene, flags, 1, vec3(0), 0, vec3(1), 1); // error: exclude one another
    rayQueryInitializeEXT(query, scene, 0x800, 1, vec3(0), 0, vec3(1), 1); // error: not supported
}
