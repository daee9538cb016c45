// buffer 0: u32 0 0xf0 30 0x80ff0102 f32 0.25 -2.5 12
// expect 1: u32 32 24 32 4 0xffffffff 2 0xc00000f0 0xfffffe85 16390 0xffffff80 0x7f80ff01 0xff000102 5
// expect 2: f32 0.84375 -2 -0.5 -2 0.75 4 0 48

struct Given { zero: u32, nibble: u32, offset: u32, bytes: u32, quarter: f32, low: f32, twelve: f32 }

@group(0) @binding(0) var<storage> g: Given;
@group(0) @binding(1) var<storage, read_write> bits: array<u32, 13>;
@group(0) @binding(2) var<storage, read_write> floats: array<f32, 8>;

@compute @workgroup_size(1)
fn main() {
  let one = i32(g.zero) + 1;
  bits = array(
    countLeadingZeros(g.zero), countLeadingZeros(g.nibble),
    countTrailingZeros(g.zero), countTrailingZeros(g.nibble),
    firstLeadingBit(g.zero),
    extractBits(g.bytes, g.offset, 8u), insertBits(g.nibble, 0xffu, g.offset, 8u),
    u32(dot4I8Packed(g.bytes, 0x03ff0201u)), u32(dot4I8Packed(g.bytes, g.bytes)),
    u32(unpack4xI8(g.bytes).w),
    pack4xI8Clamp(vec4(one, -1, -500, 500)), pack4xU8(vec4(2u, u32(one), 256u, 255u)),
    clamp(g.nibble, g.offset, 5u),
  );
  let parts = modf(g.low);
  let split = frexp(g.twelve);
  floats = array(
    smoothstep(1.0, 0.0, g.quarter), round(g.low), parts.fract, parts.whole,
    split.fract, f32(split.exp), saturate(g.low), ldexp(g.twelve, 2),
  );
}
