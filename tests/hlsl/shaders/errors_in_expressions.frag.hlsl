Texture2D image;
SamplerState smooth;
float exposure;
struct Light { float3 colour; };
void fill(out float value) { value = 1; }
float pick(int2 a, float b) { return 0; }
float pick(float2 a, int b) { return 1; }

float4 main(float2 uv : UV) : SV_Target {
    Light light = (Light)0;
    exposure = 1;  // error: read-only
    float3 wide = uv;  // error: cannot convert 'float2' to 'float3'
    float narrow = uv;  // warning: 'float2' is cut down to 'float'
    light.color = 0;  // error: did you mean 'colour'?
    uv.xx = 0;  // error: names a component twice
    uv.z;  // error: reaches past
    uv[2];  // error: out of the bounds
    float4(uv, 1);  // error: takes 4 components, not 3
    fill(1.0);  // error: not a variable
    pick(int2(1, 2), (int)1);  // error: is ambiguous
    satruate(uv);  // error: did you mean 'saturate'?
    uv && uv;  // error: for vectors use 'and'
    if (uv > 0) {}  // error: a condition must be a scalar
    uv << 1;  // error: '<<' cannot be applied
    image.Sample(smooth);  // error: cannot take 1 argument
    image.Sample(image, uv);  // error: argument 1 of 'Sample'
    image[uint2(0, 0)] = 0;  // error: read-only
    abort();  // error: is not supported
    return missing + wide.xyzx;  // error: unknown name 'missing'
}
