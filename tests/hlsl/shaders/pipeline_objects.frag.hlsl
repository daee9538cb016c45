// Objects that describe a Direct3D pipeline take no binding, and their types' names stay free.
// check-any: OpDecorate %Texture Binding 0
// check-not: Globals
BlendState additive { BlendEnable[0] = TRUE; SrcBlend = ONE; };  // warning: 'BlendState' means nothing
shared DepthStencilState near, far[2];  // warning: is ignored
PixelShader compiled = CompileShader(ps_5_0, main());  // warning: is ignored
VertexShader older = compile vs_3_0 transform();  // warning: is ignored
TriangleHitGroup group = {"", "hit"};  // warning: is ignored

struct RasterizerState { float bias; };
static RasterizerState state = {0.5};
Texture2D Texture;

sampler flat;
float4 unused(float2 at) { return tex2D(flat, at).bgra; }

[[vk::ext_capability(1), vk::ext_extension("SPV_KHR_multiview")]]
float4 main() : SV_Target { return Texture.Load(0) + state.bias; }
