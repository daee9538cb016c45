#version 450
// check: OpEntryPoint TessellationControl
// check: OpExecutionMode %main OutputVertices 3
// check-any: OpDecorate %center Patch
// check-any: OpControlBarrier %uint_2 %uint_4 %uint_0
layout(vertices = 3) out;
layout(location = 0) in vec3 normal[];
layout(location = 0) out vec3 passed[];
layout(location = 1) patch out vec3 center;

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    passed[gl_InvocationID] = normal[gl_InvocationID];
    barrier();
    center = passed[0] + passed[passed.length() - 1];
    gl_TessLevelOuter = float[](1, 2, 3, 4);
}
