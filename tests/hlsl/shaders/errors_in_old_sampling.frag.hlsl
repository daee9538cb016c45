sampler flat;
float4 main(float4 at : AT) : SV_Target {
    return tex2Dlod(flat, at);  // error: 'tex2Dlod' is not supported
}
