#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
// buffer 0: u32 200 0x80000000 0*9
// expect 0: u32 200 0x80000000 144 0xffffffc8 u64 0x6400000000 i32 63 2 f64 0.1 i16 11 5
layout(binding = 0) buffer Data {
    uint a, b, wrapped, extended;
    uint64_t product;
    int highest, count;
    float64_t tenth;
    i16vec2 small;
};

void main() {
    wrapped = uint8_t(a) + uint8_t(a);
    extended = int8_t(a);
    product = uint64_t(a) * b;
    highest = int(findMSB(pack64(uvec2(1, b))));
    count = int(bitCount(pack64(uvec2(1, b))));
    small = i16vec2(bitCount(int16_t(-a)), findMSB(int8_t(a)));
    tenth = 20.0lf / a;
}
