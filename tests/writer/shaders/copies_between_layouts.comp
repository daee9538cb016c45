// Short arrays are copied part by part, long ones by a loop, and from SPIR-V 1.4 on at once.
// options: target_env="vulkan1.0"
// options: target_env="vulkan1.2"
// buffer 0: f32 1 0 0 0 2 0 0 0 u32 5 0 0 0 f32 3 0*399
// expect 1: f32 1 2 u32 1 f32 3 0*99
#version 450
layout(local_size_x = 1) in;

struct Mixed {
    float few[2];
    bool flag;
    float many[100];
};

layout(std140, binding = 0) buffer Wide { Mixed wide; };
layout(std430, binding = 1) buffer Tight { Mixed tight; };

void main() {
    tight = wide;
}
