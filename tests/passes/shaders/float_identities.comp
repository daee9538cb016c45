#version 450
// Only the rules that hold for NaN, infinity and minus zero apply.
// options: optimize=True
// check: $x = OpLoad %float
// check: OpFMul %float $x %float_0
// check: OpFAdd %float $x %float_0
// check: OpFSub %float $x $x
// check: $less = OpFOrdLessThan %bool $x %float_1
// check: OpLogicalNot %bool $less
// check-not: OpFDiv
// check-not: OpFNegate
// check-count 1: OpFMul
layout(binding = 0) buffer Data { float values[8]; bool flag; };

void main() {
    float x = values[0], zero = 0.0, one = 1.0;
    values[1] = x * zero;
    values[2] = x + zero;
    values[3] = x - x;
    values[4] = -(-(x * one / one - zero));
    flag = !(x < one);
}
