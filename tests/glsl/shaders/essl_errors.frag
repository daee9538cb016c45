#version 310 es
layout(location = 0) out vec4 color; // error: no default precision
layout(binding = 0) uniform sampler3D volume; // error: no default precision
double wide; // error: 'double' needs
float sin(int x) { return 0.0; } // error: builtin 'sin' to be overloaded
void main() {
    float f = 1; // error: must be 'float', not 'int'
    float list[2] = {1.0, 2.0}; // error: an initializer in braces
}
