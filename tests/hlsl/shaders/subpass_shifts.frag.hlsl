// options: binding_shifts={"t": 20}
// options: binding_shifts={"t": 20}, dialect="glslang", auto_bindings=True
// check-any: OpDecorate %named Binding 21
// check-any: OpDecorate %first Binding 20
// check-any: OpDecorate %second Binding 22
// check-any: OpDecorate %first InputAttachmentIndex 4
// check-count 2: InputAttachmentIndex
struct Texel { float a; float2 b; float c; };
[[vk::input_attachment_index(3)]] SubpassInput named : register(t1);
layout(input_attachment_index = 4) SubpassInput<Texel> first;
SubpassInputMS<int2> second;

float4 main() : SV_Target {
    return named.SubpassLoad() + first.SubpassLoad().c + second.SubpassLoad(1).y;
}
