fn plain(still: texture_2d<f32>) {}

fn misuse(frame: texture_external, linear: sampler) {
  _ = textureSample(frame, linear, vec2f());  // error: 'textureSample(texture_external,
  _ = textureLoad(frame, vec2(0), 0);  // error: no overload
  _ = textureDimensions(frame, 0);  // error: no overload
  _ = textureNumLevels(frame);  // error: no overload
  plain(frame);  // error: must be 'texture_2d<f32>', but is 'texture_external'
}
