// options: invert_y=True
// check-any: OpExecutionMode %main InputLines
// check-any: OpExecutionMode %main OutputTriangleStrip
// check-any: OpDecorate %gl_Layer BuiltIn Layer
// check: OpFNegate
// check: OpEmitVertex
struct Corner { float4 position : SV_Position; };
struct Layered : Corner { uint layer : SV_RenderTargetArrayIndex; };

void emit(inout TriangleStream<Layered> stream, Corner corner) {
    Layered layered = { corner, 1 };
    stream.Append(layered);
}

[maxvertexcount(2)]
void main(line Corner ends[2], inout TriangleStream<Layered> stream) {
    emit(stream, ends[0]);
    emit(stream, ends[1]);
    stream.RestartStrip();
}
