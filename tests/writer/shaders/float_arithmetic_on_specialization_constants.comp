// SPIR-V has no such constant, so each function that needs the value computes it.
// specialize: SCALE=3
// expect 0: f32 4.5 9
// check: OpSpecConstantOp %int IMul
#version 450
layout(local_size_x = 1) in;
layout(constant_id = 0) const int SCALE = 1;
const float FACTOR = float(SCALE * 3) * 0.5;

layout(binding = 0) buffer Result { float first, second; };

float doubled() { return FACTOR * 2.0; }

void main() {
    if (first == 0.0) first = FACTOR;
    second = doubled();
}
