#version 450
// SPIR-V lets no `OpKill` stand in a loop's continue construct, so this call has to stay.
// options: optimize=True
// check: OpFunctionCall
layout(location = 0) in float x;
layout(location = 0) out float result;

int next(int i) {
    if (x > float(i)) discard;
    return i + 1;
}

void main() {
    result = 0.0;
    for (int i = 0; i < 4; i = next(i)) result += x;
}
