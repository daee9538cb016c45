#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_NV_shader_subgroup_partitioned : require
#extension GL_EXT_shader_quad_control : require
// check: OpExecutionMode %main RequireFullQuadsKHR
// check: OpGroupNonUniformFAdd %float %uint_3 ExclusiveScan
// check: OpGroupNonUniformFMax %float %uint_3 ClusteredReduce %_ %uint_4
// check: OpGroupNonUniformFMin %float %uint_3 ... %_ %_
// check: OpGroupNonUniformQuadAnyKHR
layout(full_quads) in;
layout(location = 0) in float x;
layout(location = 0) out vec4 color;

void main() {
    color.x = subgroupExclusiveAdd(x);
    color.y = subgroupClusteredMax(x, 4);
    color.z = subgroupPartitionedMinNV(x, subgroupPartitionNV(x));
    color.w = float(subgroupQuadAny(x > 0.0));
}
