// Once a global struct holds resources, DXC gives each element of every array a binding.
// options: dialect="dxc", stage="fragment"
// check-any: OpDecorate %layers_1_ Binding 1
// check-any: OpDecorate %material_image Binding 3
// check-any: OpDecorate %material_smooth Binding 4
// check-any: OpTypeImage %float 2D 0 0 0 2 Rgba16f
Texture2D layers[3];
struct Material { Texture2D image; SamplerState smooth; };
Material material;
RWTexture2D<half4> target;

void main(float2 uv : UV) {
    target[uint2(uv)] = layers[1].Sample(material.smooth, uv) + material.image[uint2(0, 0)];
}
