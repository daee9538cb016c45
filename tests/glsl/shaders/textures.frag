#version 450
#extension GL_EXT_debug_printf : require
#extension GL_EXT_multiview : require
// check-any: OpCapability MultiView
// check: OpImageSampleImplicitLod %v4float %_ %_ Bias
// check: OpImageSampleProjDrefExplicitLod %float ... Lod|ConstOffset
// check: OpImageGather %v4int %_ %_ %int_2 Offset
// check: OpImageFetch %v4float %_ %_ Sample
// check: OpImageQuerySizeLod %v3int
// check: OpAtomicUMax
// check: OpExtInst %void %_ ... %_ %_
layout(binding = 0) uniform sampler2D plain;
layout(binding = 1) uniform sampler2DShadow shadow;
layout(binding = 2) uniform isampler2DArray layers;
layout(binding = 3) uniform sampler2DMS samples;
layout(binding = 4, r32ui) uniform uimage2D counts;
layout(location = 0) in vec4 p;
layout(location = 0) out vec4 color;

void main() {
    color = texture(plain, p.xy, 1.0);
    color.x += textureProjLodOffset(shadow, p, 0.0, ivec2(1, -1));
    color += textureGatherOffset(layers, p.xyz, ivec2(p), 2);
    color += texelFetch(samples, ivec2(p), gl_ViewIndex);
    imageAtomicMax(counts, textureSize(layers, 0).xy, 1u);
    debugPrintfEXT("%v4f\n", color);
}
