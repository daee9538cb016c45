#version 450
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
// Numbers that are only stored ask for no arithmetic on them, optimized or not.
// options:
// options: optimize=True
// check-any: OpCapability StorageBuffer16BitAccess
// check-any: OpCapability StorageBuffer8BitAccess
// check-not: OpCapability Float16
// check-not: OpCapability Int8
// buffer 0: f16 1.5 0 u8 200 0 0 0
// expect 0: f16 3 0.25 u8 200 201 7 0
layout(binding = 0) buffer Data { float16_t halves[2]; uint8_t bytes[4]; };

void main() {
    halves[0] = float16_t(float(halves[0]) * 2.0);
    halves[1] = float16_t(0.25);
    bytes[1] = uint8_t(uint(bytes[0]) + 1);
    bytes[2] = uint8_t(7);
}
