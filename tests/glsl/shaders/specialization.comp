#version 450
// Constants made from others follow them, in arrays' sizes and in float arithmetic too.
// check-any: OpDecorate %COUNT SpecId 1
// check-any: OpSpecConstantOp %int IMul
// specialize: COUNT=3, SCALE=0.5
// expect 0: i32 6 7 2 f32 2
layout(local_size_x_id = 0, local_size_x = 2) in;
layout(constant_id = 1) const int COUNT = 1;
layout(constant_id = 2) const float SCALE = 1.0;
const int TWICE = COUNT * 2;
const ivec2 PAIR = ivec2(TWICE, TWICE + 1);
const float STEP = SCALE * 4.0;
layout(binding = 0) buffer Result { int length, second, width; float step; };
shared int list[TWICE];

void main() {
    length = list.length();
    second = PAIR.y;
    width = int(gl_WorkGroupSize.x);
    step = STEP;
}
