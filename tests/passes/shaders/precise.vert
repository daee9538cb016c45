#version 450
// All that feeds a precise variable is precise, through variables and calls. Nothing else is.
// options:
// options: optimize=True
// check-count 3: OpDecorate %_ NoContraction
layout(location = 0) in vec4 a;
layout(location = 1) in vec4 b;
layout(location = 0) precise out vec4 exact;
layout(location = 1) out vec4 loose;

vec4 squared(vec4 v) { return v * v; }

void main() {
    vec4 product = a * b;
    exact = squared(product) + a;
    loose = a / b - b;
}
