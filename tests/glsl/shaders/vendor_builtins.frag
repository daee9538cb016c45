#version 450
#extension GL_AMD_shader_early_and_late_fragment_tests : require
#extension GL_NV_conservative_raster_underestimation : require
#extension GL_NV_shader_sm_builtins : require
#extension GL_NV_shading_rate_image : require
// check-any: EarlyAndLateFragmentTestsAMD
// check-any: BuiltIn FullyCoveredEXT
// check-any: BuiltIn WarpIDNV
// check-any: BuiltIn FragSizeEXT
layout(early_and_late_fragment_tests_amd) in;
layout(location = 0) out vec4 colour;
void main() { colour = vec4(gl_FragFullyCoveredNV, gl_WarpIDNV, gl_FragmentSizeNV); }
