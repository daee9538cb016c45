// check-count 1: OpTypeImage
// check: OpImageSampleExplicitLod
// check: OpImageFetch
@group(0) @binding(0) var frame: texture_external;
@group(0) @binding(1) var still: texture_2d<f32>;
@group(0) @binding(2) var linear: sampler;

fn last_texel(video: texture_external) -> vec4f {
  return textureLoad(video, textureDimensions(video) - 1);
}

@fragment
fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
  let colour = textureSampleBaseClampToEdge(frame, linear, uv);
  return colour + last_texel(frame) + textureLoad(still, vec2(0), 0);
}
