#version 450
// options: invert_y=True
// check-any: OpExecutionMode %main InputLinesAdjacency
// check-any: OpExecutionMode %main Invocations 2
// check-any: OpExecutionMode %main Xfb
// check-any: OpDecorate %weight XfbStride 8
// check: OpFNegate
// check: OpEmitVertex
// check: OpEndPrimitive
layout(lines_adjacency, invocations = 2) in;
layout(line_strip, max_vertices = 4) out;
layout(location = 0) in Vertex { float weight; } vertices[];
layout(location = 0, xfb_offset = 4) out float weight;

void main() {
    for (int i = 0; i < gl_in.length(); i++) {
        gl_Position = gl_in[i].gl_Position;
        gl_Layer = gl_InvocationID;
        weight = vertices[i].weight;
        EmitVertex();
    }
    EndPrimitive();
}
