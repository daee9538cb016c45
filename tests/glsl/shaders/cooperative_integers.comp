#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
// options: target_env="vulkan1.2"
// options: target_env="vulkan1.2", optimize=True
// check: OpCooperativeMatrixLoadKHR ... Aligned 4
// check: OpCooperativeMatrixMulAddKHR ... MatrixASignedComponentsKHR|MatrixCSignedComponentsKHR|MatrixResultSignedComponentsKHR|SaturatingAccumulationKHR
// check: OpSDiv
// check: OpSConvert
// check: OpBitcast
// check: OpConvertUToF
// check: OpConvertFToS
layout(local_size_x = 32) in;
layout(buffer_reference) buffer Words { uint words[]; };
layout(push_constant) uniform Push { Words data; uint first; };

#define Tile(T, USE) coopmat<T, gl_ScopeSubgroup, 16, 16, USE>
#define Sum(T) Tile(T, gl_MatrixUseAccumulator)

void main() {
    Tile(int8_t, gl_MatrixUseA) a;
    coopMatLoad(a, data.words, first, 4, gl_CooperativeMatrixLayoutRowMajor);
    Tile(uint8_t, gl_MatrixUseB) b = Tile(uint8_t, gl_MatrixUseB)(200);
    Sum(int) sum = coopMatMulAdd(a, b, Sum(int)(0), gl_MatrixOperandsSaturatingAccumulation);
    sum /= Sum(int)(3);
    sum = Sum(int)(Sum(float)(Sum(uint16_t)(sum)));
    coopMatStore(sum, data.words, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
}
