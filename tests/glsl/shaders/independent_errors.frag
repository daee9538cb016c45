#version 450
// Each fault is reported once, and what depends on it says nothing more.
struct Light { vec3 color; };
const int SIZE = 2;
int twice(int x) { return twice(x); }
float sized[(1, 2)]; // error: must be a constant integer

void main() {
    Light light;
    vec3 brightness = light.colour; // error: did you mean 'color'?
    float f = brigthness.x * 2.0 + brigthness.y; // error: did you mean 'brightness'?
    vex3 v = normalise(light.color); // error: did you mean 'vec3'? // error: mean 'normalize'?
    f = length(v) + v.q;
    SIZE = 3; // error: cannot assign to a constant
    light.color.xx = vec2(0); // error: names a component twice
    f = light.color.w; // error: reaches past the 3 components
    f = light.color[3]; // error: out of range
    f = vec2(1, 2, 3).x; // error: too many arguments
    if (f) {} // error: must be 'bool', not 'float'
    f = light.color + mat2(1); // error: '+' cannot be applied to 'vec3' and 'mat2'
    int f; // error: already declared
    break; // error: inside a loop
    return 1; // error: is void
}
