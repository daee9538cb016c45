// check-any: OpDecorate %canvas NonReadable
// check-any: OpDecorate %ledger Coherent
// check-any: OpDecorate %only_mentioned Binding 8
// check-not: %never_mentioned
// check: OpImageSampleImplicitLod ... ConstOffset ...
// check: NClamp
// check: OpImageSampleImplicitLod ... Bias ...
// check: OpImageSampleExplicitLod ... Grad ...
// check: OpImageSampleDrefImplicitLod
// check: OpImageSampleDrefExplicitLod ... Lod %float_0
// check: OpImageGather ... %int_2
// check: OpImageDrefGather
// check: OpImageQuerySamples
// check: OpImageFetch ... Sample ...
// check: OpImageRead
// check: OpVectorShuffle ... 2 1 0 3
// check: OpImageWrite

@group(0) @binding(0) var layers: texture_2d_array<f32>;
@group(0) @binding(1) var sky: texture_cube<f32>;
@group(0) @binding(2) var shadow: texture_depth_2d;
@group(0) @binding(3) var samples: texture_multisampled_2d<f32>;
@group(0) @binding(4) var canvas: texture_storage_2d<bgra8unorm, write>;
@group(0) @binding(5) var ledger: texture_storage_1d<r32float, read_write>;
@group(0) @binding(6) var soft: sampler;
@group(0) @binding(7) var nearer: sampler_comparison;
@group(0) @binding(8) var only_mentioned: texture_3d<u32>;
@group(0) @binding(0) var never_mentioned: texture_1d<i32>;

@fragment
fn main(@location(0) uv: vec2f) {
  _ = only_mentioned;
  let chosen = layers;
  var sum = textureSample(chosen, soft, uv, 1u, vec2(-8, 7));
  sum += textureSampleBias(sky, soft, uv.xyx, uv.y);
  sum += textureSampleGrad(layers, soft, uv, 0, uv, uv);
  sum += textureSampleCompare(shadow, nearer, uv, 0.5);
  sum += textureSampleCompareLevel(shadow, nearer, uv, 0.5);
  sum += textureGather(2, sky, soft, uv.xxy);
  sum += textureGatherCompare(shadow, nearer, uv, 0.5);
  sum += textureLoad(samples, vec2i(uv), 3);
  sum += textureLoad(ledger, 0);
  textureStore(canvas, textureDimensions(layers), sum);
}
