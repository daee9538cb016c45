#version 450
// options: optimize=True
// check-not: OpFunctionCall
// check-not: Private
// buffer 0: i32 3 0 0
// expect 0: i32 3 7 6
layout(binding = 0) buffer Data { int values[]; };

int total = 1;

void double_it(inout int x) { x *= 2; }
void count() { total += 2; }
void step_on(inout int x) { count(); x += 1; }

void main() {
    int steps = 0;
    for (int i = 0; i < values[0]; i++) {
        step_on(steps);
    }
    double_it(steps);
    values[1] = total;
    values[2] = steps;
}
