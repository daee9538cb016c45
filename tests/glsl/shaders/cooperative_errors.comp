#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#define Tile(R, C, USE) coopmat<float, gl_ScopeSubgroup, R, C, USE>
layout(binding = 0) readonly buffer Data { float numbers[]; };
layout(binding = 1) buffer Held { Tile(8, 8, 0) held; }; // error: cannot hold a cooperative matrix
shared Tile(8, 8, 0) spread; // error: cannot be 'shared'
coopmat<vec2, 3, 8, 8, 0> pairs; // error: cannot hold 'vec2'
coopmat<float, 3, 0, 8, 0> flatter; // error: number of rows must be at least 1
void main() {
    Tile(8, 4, gl_MatrixUseA) a;
    Tile(8, 8, gl_MatrixUseB) b;
    Tile(8, 8, gl_MatrixUseAccumulator) c;
    float own[64];
    coopMatMulAdd(a, b, c); // error: M by K, K by N, and M by N
    coopMatMulAdd(b, b, c); // error: argument 1 must be a cooperative matrix of 'gl_MatrixUseA'
    coopMatLoad(a, own, 0, 8, 0); // error: must be in a buffer, or 'shared'
    coopMatLoad(a, numbers, 0, 8, int(own[0])); // error: the layout must be a constant
    coopMatStore(a, numbers, 0, 8, 0); // error: is 'readonly'
    coopMatStore(a, numbers); // error: takes 5 arguments, not 2
    c + 1.0; // error: '+' cannot be applied
    ~coopmat<int, 3, 8, 8, 0>(1); // error: '~' cannot be applied
    c == c; // error: '==' cannot be applied
    c = b; // error: must be 'coopmat<float, 3, 8, 8, 2>', not 'coopmat<float, 3, 8, 8, 1>'
}
