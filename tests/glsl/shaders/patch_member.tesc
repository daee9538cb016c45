#version 320 es
layout(vertices = 3) out;
layout(location = 0) out Corner { patch vec4 shade; } corners[]; // error: only if its whole block
void main() {
    void later(); // error: only outside functions
}
