// check-any: OpEntryPoint Vertex $v "shape" ...
// check-any: OpEntryPoint Fragment $f "shade" ...
// check-any: OpExecutionMode ... DepthReplacing
// check-any: OpExecutionMode ... DepthGreater
// check-any: OpDecorate %position Invariant
// check-any: OpDecorate ... BuiltIn FragCoord
// check-any: OpDecorate %point_size BuiltIn PointSize
// check-any: OpDecorate %clip_distances BuiltIn ClipDistance
// check-any: OpDecorate %second Index 1
// check-count 2: OpDecorate ... NoPerspective
// check-count 2: OpDecorate ... Centroid
// check-count 2: OpDecorate ... BuiltIn SampleMask
// check-any: OpDemoteToHelperInvocation
enable clip_distances, dual_source_blending, primitive_index;

struct Shaped {
  @builtin(position) @invariant where_to: vec4f,
  @builtin(clip_distances) planes: array<f32, 2>,
  @location(0) @interpolate(linear, centroid) uv: vec2f,
  @location(1) @interpolate(flat, either) kind: u32,
}

struct Shaded {
  @location(0) @blend_src(0) first: vec4f,
  @location(0) @blend_src(1) second: vec4f,
  @builtin(frag_depth, greater) depth: f32,
  @builtin(sample_mask) mask: u32,
}

@vertex
fn shape(@location(0) corner: vec2f, @builtin(vertex_index) index: u32) -> Shaped {
  return Shaped(vec4(corner, 0, 1), array(1, 1), corner, index);
}

@fragment
fn shade(
  @builtin(position) pixel: vec4f,
  @builtin(sample_mask) mask: u32,
  @builtin(primitive_index) primitive: u32,
  @location(0) @interpolate(linear, centroid) uv: vec2f,
  @location(1) @interpolate(flat) kind: u32,
) -> Shaded {
  if kind == primitive { discard; }
  return Shaded(pixel, uv.xyxy, 1, mask);
}
