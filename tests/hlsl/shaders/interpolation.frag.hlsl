// check-any: OpDecorate %in_var_CORNER PerVertexKHR
// check-any: OpDecorate %in_var_ID Flat
// check-any: OpDecorate %in_var_UV Centroid
// check-any: InterpolateAtSample %in_var_UV
struct Pixel {
    centroid float2 uv : UV;
    nointerpolation float3 corner : CORNER;
    bool id : ID;
};

float3 second(Pixel pixel) { return GetAttributeAtVertex(pixel.corner, 1); }

float4 main(Pixel pixel) : SV_Target {
    return float4(second(pixel), EvaluateAttributeAtSample(pixel.uv.y, 2) * pixel.id);
}
