#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_NV_shader_invocation_reorder : require
// options: target_env="vulkan1.2"
layout(binding = 0) uniform hitObjectNV bound; // error: cannot bind a 'hitObjectNV'
void main() {
    hitObjectNV hit;
    hitObjectNV copy = hit; // error: only its own functions can initialize a 'hitObjectNV'
    reorderThreadNV(hit); // error: is not available in the closest_hit stage
    hitObjectGetAttributesNV(hit, 0); // error: no 'hitObjectAttributeNV' has this location
    hitObjectEXT other; // error: needs the extension GL_EXT_shader_invocation_reorder
}
