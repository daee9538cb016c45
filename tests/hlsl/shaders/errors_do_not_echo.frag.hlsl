RWTexture2D<float2> image;
struct Broken { Unknown field; };  // error: unknown type 'Unknown'
void fill(out Missing value) {}  // error: unknown type 'Missing'

float4 main(Broken broken : BROKEN) : SV_Target {
    fill(image[uint2(0, 0)]);
    float2 pair = 0.5half.x;  // error: is not a valid number
    return broken.field + pair.xyxy;
}
