#version 450
// A specialization constant is never taken for its default.
// options: optimize=True
// specialize: MODE=2
// expect 0: i32 20 2
layout(constant_id = 0) const int MODE = 1;
layout(binding = 0) buffer Data { int chosen, copied; };

void main() {
    int mode = MODE;
    if (mode == 1) chosen = 10; else chosen = 20;
    copied = mode * 1;
}
