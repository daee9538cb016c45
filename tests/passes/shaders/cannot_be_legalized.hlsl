// options: stage="fragment"
// options: stage="fragment", optimize=True
Texture2D wood : register(t0);
Texture2D stone : register(t1);
SamplerState smooth : register(s2);

float4 main(float2 uv : UV) : SV_Target {
    Texture2D image = wood;
    if (uv.x > 0) image = stone;
    float4 color = image.Sample(smooth, uv); // error: not known until the shader runs
    color += wood.Sample(smooth, uv, int2(uv)); // error: a texel offset must be constant
    Texture2D blank;
    return color + blank.Sample(smooth, uv); // error: has not been assigned
}
