// options: debug="lines", debug_source=True
// check: $file = OpString "...source_lines.frag"
// check: OpSource GLSL 450 $file
// check: OpLine $file 11 0
// check: OpLine $file 70 0
#version 450
layout(location = 0) in float a;
layout(location = 0) out float b;

void main() {
    b = a;
#line 70
    b += a;
}
