// All distances of a kind join in one array, in the order of their indices.
// options: optimize=True, reflect_decorations=True
// check-any: OpCapability CullDistance
// check-any: OpDecorateString %gl_ClipDistance UserSemantic "SV_ClipDistance"
// check-any: %gl_ClipDistance = OpVariable %_ptr_Output__arr_float_uint_3 Output
// check-any: %gl_CullDistance = OpVariable %_ptr_Output__arr_float_uint_5 Output
// check: $a = OpAccessChain %_ptr_Output_float %gl_CullDistance %int_3
// check: OpStore $a %float_20
// check: $b = OpAccessChain %_ptr_Output_float %gl_ClipDistance %int_2
// check: OpStore $b %float_3
struct Deep { float2 far : SV_CullDistance2; };
struct Vertex { float4 position : SV_Position; float2 near : SV_ClipDistance0; Deep deep; };

Vertex main(out float side : SV_ClipDistance1, out float3 box : SV_CullDistance1) {
    Vertex vertex = { 0, 0, 0, 1, 1, 2, 20, 21 };
    side = 3;
    box = float3(10, 11, 12);
    return vertex;
}
