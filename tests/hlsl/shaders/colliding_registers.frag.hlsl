cbuffer Constants : register(b0) { float2 uv; };
Texture2D image : register(t0);  // error: 'Constants' and 'image' both land on binding 0
Texture2D paired : register(t1);
SamplerState smooth : register(s1);
RWTexture2D<float4> unused : register(u1);

float4 main() : SV_Target { return image.Sample(smooth, uv) + paired.Sample(smooth, uv); }
