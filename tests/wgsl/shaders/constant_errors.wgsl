const a = 9223372036854775807 + 1;  // error: the result of '+' does not fit in 'AbstractInt'
const b = 1e38f * 10;  // error: the result of '*' does not fit in 'f32'
const c: u32 = -1;  // error: -1 does not fit in 'u32'
const d = 2147483648i;  // error: does not fit in 'i32'
const e = 0x1.000001p0f;  // error: cannot hold this number exactly
const f = sqrt(-1.0);  // error: the result of 'sqrt'
const g = 1i << 31;  // error: the result of '<<'
const h = (-2147483647i - 1) / -1;  // error: the quotient does not fit
const i = bitcast<f32>(0x7fc00000u);  // error: not a number
const power = pow(-1.0, 2.0);  // error: not a number
const halves = unpack2x16float(0x7fff);  // error: not a number
const j = vec3(
  1f,
  1e39,  // error: does not fit in 'f32'
  1f,
);
const long = length(vec2f(2e19, 0));  // error: a step of 'length' does not fit in 'f32'
const sum = dot(vec2(1 << 62), vec2(2, -2));  // error: a step of 'dot'
const product = mat2x2f(2e19, 0, 2e19, 0) * vec2f(2e19, -2e19);  // error: a step of '*'
const blend = mix(3e38f, 3e38f, 2);  // error: a step of 'mix'
const area = determinant(mat2x2f(2e19, 2e19, 2e19, 2e19));  // error: a step of 'determinant'
const unit = normalize(vec2f(1e-30, 0));  // error: a step of 'normalize'
const_assert length(-1e300) == 1e300 && dot(vec2i(1 << 30), vec2i(4)) == 0;
override size = 4;
const k = size;  // error: must be a constant expression
const_assert 1 > 2;  // error: this assertion is false

fn partly_constant(x: u32, v: vec2f) {
  _ = x / 0;  // error: division by zero
  _ = x >> 32;  // error: cannot be shifted by 32 bits
  _ = v[2];  // error: index 2 is outside 'vec2<f32>'
  _ = clamp(x, 2, 1);  // error: the low bound
  _ = extractBits(x, 30, 3);  // error: reaches past bit 31
  _ = smoothstep(1, 1, v.x);  // error: are equal
  _ = ldexp(v.x, 129);  // error: above 128
  let one = 1;
  const l = one;  // error: must be a constant expression
  const m = select(1, 2u, true) + select(1, x, false);  // error: must be a constant expression
  const n = false && x > 0;  // error: must be a constant expression
}
