[[vk::ext_builtin_input(24)]] static uint3 changing;  // error: 'static const'
[[vk::ext_builtin_input(24)]] static const float3 mistyped;  // error: is of type 'uint3'
[[vk::ext_builtin_input(24)]] static const uint3 groups;
[[vk::ext_builtin_input(15)]] static const float4 other;
[[vk::ext_decorate(0)]] static float alone;  // error: is not supported

float4 main() : SV_Target {
    float count = groups.x;  // error: only for compute
    return other * count;  // error: builtin 15 is not supported
}
