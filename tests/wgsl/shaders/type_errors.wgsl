struct Light { colour: vec3f, range: f32 }
@group(0) @binding(0) var<uniform> light: Light;
@group(0) @binding(1) var<storage, read_write> counter: atomic<u32>;
@group(0) @binding(2) var picture: texture_2d<f32>;
@group(0) @binding(3) var soft: sampler;

@must_use fn half_of(x: f32) -> f32 { return x / 2; }
fn nothing() {}

fn expressions(i: i32, v: vec3f) {
  _ = i + 1u;  // error: '+' cannot take 'i32' and 'u32'
  _ = v * vec2f();  // error: '*' cannot take 'vec3<f32>' and 'vec2<f32>'
  _ = -1u;  // error: '-' cannot take 'u32'
  _ = v.xg;  // error: mixes two sets of letters
  _ = light.color;  // error: did you mean 'colour'?
  _ = lihgt.range + 1;  // error: did you mean 'light'?
  _ = vec4f(v, v);  // error: there is no constructor
  _ = Light(v);  // error: takes 2 values, but has 1
  _ = half_of(i);  // error: argument 1 of 'half_of' must be 'f32', but is 'i32'
  _ = max(i, v);  // error: no overload matches 'max(i32, vec3<f32>)'
  let field: u32 = extractBits(5, u32(i), 1);  // error: must be 'u32', but is 'i32'
  _ = nothing();  // error: does not return a value
  _ = Light;  // error: 'Light' is a type, not a value
  _ = counter;  // error: cannot be read as a whole
  _ = &i;  // error: '&' needs a variable
  _ = &light.colour.x;  // error: has no address
  _ = textureSample(picture, soft, v.xy, vec2(i));  // error: must be a constant
  _ = textureGather(4, picture, soft, v.xy);  // error: must be 0 to 3
  half_of(1);  // error: must be used
}

fn statements(i: i32) -> i32 {
  var v = vec2f();
  i = 1;  // error: it is not declared with 'var'
  light.range = 1;  // error: it is read-only
  v.xy = v;  // error: a swizzle of several components
  v.x++;  // error: need an integer
  v = 1;  // error: must be 'vec2<f32>', but is 'AbstractInt'
  if i { }  // error: a condition must be 'bool'
  switch i { case 1, 1 { } default { } }  // error: two cases for 1
  switch i { case 1 { } }  // error: must have a 'default'
  break;  // error: must be in a loop or a 'switch'
  loop { continuing { return 1; break if true; } }  // error: cannot be in a 'continuing' block
  loop { }  // error: never ends
  if i > 0 { return 1u; }  // error: the returned value must be 'i32'
}  // error: can end without returning a value
