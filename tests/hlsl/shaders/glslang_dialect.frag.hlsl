// glslang packs loose constants by std140, needs no semantics, and has constructors for structs.
// options: dialect="glslang", auto_bindings=True
// check-any: OpMemberDecorate %_Global 1 Offset 16
// check-any: OpMemberDecorate %Packed 1 Offset 4
// check-any: OpDecorate %uv Location 0
// check-not: "HALF"
// check-any: OpFDiv %float
#define JOIN(a, b) a##b
#define STEM loo
float JOIN(STEM, se);  // Arguments are expanded before they are pasted.
float3 wide;
cbuffer Packed : register(b3) { float a; float3 b; };
const float HALF = 0.5;
struct Pair { float x, y; };

float4 main(float2 uv) : SV_Target {
    Pair pair = Pair(sign(uv.x) / 2, HALF);
    float4 padded = { loose, a };
    return pair == (Pair)0 ? padded : float4(wide + b, 1);
}
