#version 450
// Constant branches fold, cheap ones become selects, and what shows nowhere goes.
// options: optimize=True
// check-not: OpSelectionMerge
// check-not: OpLoopMerge
// check-not: OpImageSampleImplicitLod
// check: OpSelect %float %_ %float_2 %float_5
layout(location = 0) in float x;
layout(location = 0) out float result;
layout(binding = 0) uniform sampler2D unseen;

float pick(int mode) {
    switch (mode) {
    case 0: return texture(unseen, vec2(x)).x;
    case 1: if (x > 0.0) return 2.0;
    }
    return 5.0;
}

float choose(bool positive) {
    if (positive) return 2.0;
    return 5.0;
}

void main() {
    float sum = pick(2);
    for (int i = 0; i < int(x); i++) sum += texture(unseen, vec2(i)).x;
    do { result = choose(x > 0.0); } while (false);
}
