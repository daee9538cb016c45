#version 450
#extension GL_EXT_optional_input_attachment_index : require
layout(binding = 0) uniform subpassInput inputs[2]; // error: input_attachment_index
layout(binding = 1) uniform Harmless { readonly float depth; };
layout(early_fragment_tests) vec4; // error: cannot be applied to a type
in float gl_ClipDistance[2];
in float gl_ClipDistance[2]; // error: already has its size
mediump gl_FragCoord; // error: cannot be given a precision
void main() {
    layout(early_fragment_tests) in; // error: only outside functions
    gl_FragDepth = depth;
}; // error: needs #version 460
layout(depth_less) out float gl_FragDepth; // error: before it is used
