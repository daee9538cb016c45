// buffer 0: i32 0 -1 -2147483648 7 -7 33 f32 1e20 -1e20 -3.9
// expect 1: i32 7 0 -2147483648 0 -1 1 -2147483648 7 0 14 -4 u32 7 0
// expect 2: i32 2147483520 -2147483648 -3 u32 4294967040 0

struct Given {
  zero: i32, minus_one: i32, lowest: i32, seven: i32, minus_seven: i32, too_far: u32,
  huge: f32, very_low: f32, fraction: f32,
}

@group(0) @binding(0) var<storage> g: Given;
@group(0) @binding(1) var<storage, read_write> whole: array<i32, 13>;
@group(0) @binding(2) var<storage, read_write> converted: array<i32, 5>;

@compute @workgroup_size(1)
fn main() {
  let known_zero = 0;
  whole = array(
    g.seven / g.zero, g.seven % g.zero,
    g.lowest / g.minus_one, g.lowest % g.minus_one,
    g.minus_seven % 3, g.seven % (g.minus_seven + 4),
    g.lowest / -1,
    7 / known_zero, 7 % known_zero,
    g.seven << g.too_far, g.minus_seven >> g.too_far,
    i32(u32(g.seven) / u32(g.zero)), i32(u32(g.seven) % u32(g.zero)),
  );
  converted = array(
    i32(g.huge), i32(g.very_low), i32(g.fraction), i32(u32(g.huge)), i32(u32(g.fraction)),
  );
}
