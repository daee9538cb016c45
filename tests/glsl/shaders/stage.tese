#version 450
// options: invert_y=True
// check-any: OpExecutionMode %_ Quads
// check-any: OpExecutionMode %_ SpacingFractionalOdd
// check-any: OpExecutionMode %_ VertexOrderCcw
// check: OpFunctionCall
// check: $y = OpAccessChain %_ %_ %int_0 %int_1
// check: OpFNegate
layout(quads, fractional_odd_spacing) in;

void main() {
    gl_Position = mix(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_TessCoord.x);
    if (gl_PrimitiveID == 0) return;
    gl_Position.z = 0.0;
}
