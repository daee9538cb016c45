// A choice between elements of one array of resources is a choice between their indices.
// options: stage="fragment"
// check: $index = OpPhi
// check: OpAccessChain %_ %images $index
Texture2D images[4] : register(t0);

float4 main(float4 position : SV_Position) : SV_Target {
    Texture2D image = images[1];
    if (position.x > 8) image = images[3];
    return image.Load(int3(position.xy, 0));
}
