// check-count 1: OpConstant %float 0.5
// check-count 1: OpConstantComposite %v2float
// check-any: OpConstant %float -0
// check-count 2: OpConstant %double
#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec2 colour;

void main() {
    colour = uv * vec2(0.5, 0.0) + vec2(0.5, 0.0) + uv.x * -0.0;
    colour.x += float(double(uv.y) * 4294967296.0lf + 4294967297.0lf + 4294967296.0lf);
}
