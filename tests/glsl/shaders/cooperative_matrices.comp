#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
// options: target_env="vulkan1.2"
// options: target_env="vulkan1.2", optimize=True
// options: target_env="vulkan1.3", debug="full"
// check-any: OpMemoryModel Logical Vulkan
// check-any: OpTypeCooperativeMatrixKHR %half %uint_3 %uint_16 %K %uint_0
// check: OpStore
// check: OpControlBarrier
// check: OpCooperativeMatrixLoadKHR ... %int_0 %uint_4 MakePointerVisible|NonPrivatePointer %uint_2
// check: OpCooperativeMatrixLoadKHR ... %int_1 %uint_16
// check: OpCooperativeMatrixMulAddKHR
// check: OpCooperativeMatrixLengthKHR
// check: OpMatrixTimesScalar
// check: OpFNegate
// check: OpFConvert
// check: OpCooperativeMatrixStoreKHR
layout(local_size_x = 32) in;
layout(constant_id = 0) const uint K = 16;
layout(binding = 0) buffer Data { float16_t numbers[]; };
shared f16vec4 tile[64];

#define Sum(T) coopmat<T, gl_ScopeSubgroup, 16, 2 * 4, gl_MatrixUseAccumulator>
const Sum(float) start = Sum(float)(1);

void main() {
    tile[gl_LocalInvocationIndex] = f16vec4(numbers[0]);
    barrier();
    coopmat<float16_t, gl_ScopeSubgroup, 16, K, gl_MatrixUseA> a;
    coopmat<float16_t, gl_ScopeSubgroup, K, 8, gl_MatrixUseB> b;
    coopMatLoad(a, tile, 0, 4, gl_CooperativeMatrixLayoutRowMajor);
    coopMatLoad(b, numbers, 32, 16, gl_CooperativeMatrixLayoutColumnMajor);
    Sum(float) sums[2] = {start, coopMatMulAdd(a, b, start)};
    for (int i = 0; i < sums[1].length(); i++) sums[1][i] += 2;
    Sum(float) chosen = numbers[1] > 0.0 ? sums[0] : sums[1];
    Sum(float16_t) result = Sum(float16_t)(-(3 * chosen) + start);
    coopMatStore(result, numbers, 0, 8, gl_CooperativeMatrixLayoutRowMajor);
}
