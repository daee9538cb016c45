#version 450
#extension GL_AMD_shader_trinary_minmax : require
#extension GL_EXT_expect_assume : require
#extension GL_EXT_function_control_attributes : require
#extension GL_EXT_nontemporal_keyword : require
// None of these asks anything of the device.
// options: optimize=True
// check-not: OpExtension
// check: OpFunctionCall
// check: OpFunction %int DontInline
// buffer 0: i32 5 9 2
// expect 0: i32 2 9 5
layout(binding = 0) nontemporal buffer Data { int a, b, c; };

[[noinline]] int middle(ivec3 v) { return mid3(v.x, v.y, v.z); }

void main() {
    ivec3 v = ivec3(a, b, c);
    assumeEXT(a > 0);
    a = expectEXT(min3(v.x, v.y, v.z), 0);
    b = max3(v.x, v.y, v.z);
    c = middle(v);
}
