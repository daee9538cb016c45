// check-any: OpExecutionMode %main PixelInterlockOrderedEXT
// check-any: OpDecorate %layers Coherent
// check: OpBeginInvocationInterlockEXT
// check: OpEndInvocationInterlockEXT
RasterizerOrderedTexture2D<float4> layers;

void main(float4 position : SV_Position) {
    layers[uint2(position.xy)] *= 0.5;
}
