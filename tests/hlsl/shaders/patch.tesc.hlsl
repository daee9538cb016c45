// check-any: OpExecutionMode %main OutputVertices 3
// check-any: OpExecutionMode %main SpacingFractionalOdd
// check-any: OpDecorate %out_var_AREA Location 0
// check-any: OpDecorate %out_var_AREA Patch
// check-any: OpDecorate %out_var_POINT Location 1
// check: OpFunctionCall %Point %src_main
// check: OpControlBarrier
// check: OpFunctionCall %Constants %constants
struct Point { float3 at : POINT; };
struct Constants { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float area : AREA; };

Constants constants(const OutputPatch<Point, 3> points, uint patch : SV_PrimitiveID) {
    Constants result = { 1, 2, 3, patch, length(cross(points[1].at, points[2].at)) };
    return result;
}

[domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("constants")]
Point main(InputPatch<Point, 3> points, uint id : SV_OutputControlPointID) { return points[id]; }
