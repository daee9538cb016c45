#version 450
#extension GL_EXT_nonuniform_qualifier : require
// options: target_env="vulkan1.2"
// options: target_env="vulkan1.2", optimize=True
// check-any: OpCapability SampledImageArrayNonUniformIndexing
// check-any: OpCapability StorageBufferArrayNonUniformIndexing
// check-any: OpCapability RuntimeDescriptorArray
// check: OpDecorate $combined NonUniform
// check: OpDecorate $pointer NonUniform
// check: $combined = OpSampledImage
// check: $pointer = OpAccessChain %_ %tints
layout(binding = 0) uniform texture2D images[];
layout(binding = 1) uniform sampler smoothly;
layout(binding = 2) buffer Tint { vec4 tint; } tints[];
layout(location = 0) flat in int which;
layout(location = 0) out vec4 color;

void main() {
    color = texture(sampler2D(images[nonuniformEXT(which)], smoothly), vec2(0.5));
    color *= tints[nonuniformEXT(which)].tint;
}
