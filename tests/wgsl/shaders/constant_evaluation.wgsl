enable f16;

const_assert 0x7fffffffffffffff / 0x100000000 == 0x7fffffff;
const_assert (1 << 40) >> 38 == 4;
const_assert 2147483647i + 1i == -2147483647 - 1;
const_assert 0u - 1u == 0xffffffff;
const_assert -7 / 2 == -3 && -7 % 2 == -1;
const_assert 0.1 + 0.2 != 0.3 && 0.1f + 0.2f == 0.3f;
const_assert 0x1.8p1 == 3 && 0x.4 == 0.25 && 0x1f == 31 && 0x1p4f == 16 && 1e2 == 100 && 2.h == 2;
const_assert 2049h == 2048h;
const_assert i32(1e20f) == 2147483520 && u32(-1.0) == 0 && u32(4294967295) == 0xffffffffu;
const_assert bitcast<u32>(1f) == 0x3f800000 && all(bitcast<vec2h>(0x3c004000u) == vec2(2, 1));
const_assert !(false && 1 / 0 == 0) && (true || i32(5000000000) == 0);
const_assert all(mat2x3(1, 2, 3, 4, 5, 6) * vec2(1, 10) == vec3(41, 52, 63));
const_assert all(vec4(vec2(1, 2).yx, 3, 4.5).wzyx == vec4(4.5, 3, 1, 2));
const_assert array(array(1, 2), array(3, 4.5))[1][1] == 4.5;
const_assert frexp(12.0).exp == 4 && modf(vec2(1.5, -2.25)).fract.y == -0.25;
const_assert dot(vec2(1, 2), vec2(3, 4)) == 11 && determinant(mat2x2(1, 2, 3, 4)) == -2;
const_assert countLeadingZeros(1u) == 31 && countTrailingZeros(0i) == 32;
const_assert pack4xU8Clamp(vec4(1, 2, 3, 999)) == 0xff030201;
const_assert smoothstep(2, 0, 1) == 0.5 && select(1, 2, true) == 2 && abs(-3) == 3;
const_assert Later(7, vec2()).count == later_still;

struct Later { count: u32, place: vec2f }
const later_still = 7;

@compute @workgroup_size(1)
fn main() {}
