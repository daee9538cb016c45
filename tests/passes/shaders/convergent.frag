#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
// Equal operations are not one if different invocations run them.
// options: optimize=True
// check-count 2: OpGroupNonUniformFAdd
// check-count 2: OpDPdx
// check-count 1: OpExtInst ... Sqrt
// check: OpSelectionMerge
// check: OpGroupNonUniformFAdd
layout(location = 0) in float x;
layout(location = 0) out float result;

void main() {
    float sum = subgroupAdd(x) + dFdx(x) + sqrt(x);
    if (x > 0.0) sum += subgroupAdd(x) + dFdx(x) + sqrt(x);
    result = sum;
}
