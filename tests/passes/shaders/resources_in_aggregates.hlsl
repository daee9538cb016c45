// Resources in structs, arrays, statics, parameters and results are all traced to their variables.
// options: stage="fragment"
// options: stage="fragment", optimize=True
// check: $wood = OpLoad %_ %wood
// check: $stone = OpLoad %_ %stone
// check: OpSampledImage %_ $stone
// check: OpSampledImage %_ $wood
// check: OpAccessChain %_ %tints
Texture2D wood : register(t0);
Texture2D stone : register(t1);
SamplerState smooth : register(s2);
StructuredBuffer<float4> tints : register(t3);

struct Material {
    Texture2D layers[2];
    StructuredBuffer<float4> tint;
    float weights[4];
};
static Material current;

Texture2D layer(Material material, bool top) {
    if (top) return material.layers[1];
    return material.layers[0];
}

float4 main(float2 uv : UV, nointerpolation uint n : N) : SV_Target {
    current.layers[0] = wood;
    current.layers[1] = stone;
    current.tint = tints;
    for (uint i = 0; i < 4; i++) current.weights[i] = uv.x * i;
    float4 color = layer(current, true).Sample(smooth, uv);
    color += layer(current, false).Sample(smooth, uv);
    return color * current.tint[n] * current.weights[n];
}
