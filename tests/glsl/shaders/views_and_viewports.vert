#version 450
#extension GL_OVR_multiview2 : require
#extension GL_NV_viewport_array2 : require
// check-any: OpDecorate %gl_ViewID_OVR BuiltIn ViewIndex
// check-any: OpDecorate %gl_Layer ViewportRelativeNV
// check-any: BuiltIn ViewportMaskNV
// check: OpConvertUToF
layout(num_views = 2) in;
// check-count 1: ViewportRelativeNV
layout(viewport_relative) out int gl_Layer;
layout(viewport_relative) out int gl_Layer;
void main() {
    gl_Position = vec4(gl_ViewID_OVR);
    gl_Layer = 1;
    gl_ViewportMask[0] = 3;
}
