#version 450
// `precise` on a builtin, and on a function's result.
// check-count 3: NoContraction
layout(location = 0) in vec4 a;
layout(location = 0) out vec4 exact;
layout(location = 1) out vec4 loose;
precise gl_Position;

precise vec4 halved(vec4 v) { return v / 2.0; }

void main() {
    gl_Position = a * a + a;
    exact = halved(a);
    loose = a - a;
}
