#version 450
// expect 0: i32 12 1 1 0 5 30 2 7 6 1
layout(binding = 0) buffer Result { int result[10]; };
int calls = 0;

int pair(int a, int b) { return 10 * a + b; }
bool counted(bool truth) { calls++; return truth; }
void both(out int a, inout int b) { a = 5; b *= 10; }
int apart(inout int a, inout int b) { a = 7; return b; }

void main() {
    int i = 1;
    result[0] = pair(i++, i++);
    bool skipped = counted(false) && counted(true);
    result[1] = calls;
    result[2] = i > 0 ? 1 : calls++;
    result[3] = calls - 1;
    int list[2] = int[](0, 3);
    i = 0;
    both(list[i++], list[i++]);
    result[4] = list[0];
    result[5] = list[1];
    result[6] = i;
    int x = 6, y = 6;
    result[8] = apart(x, y);
    result[7] = x;
    result[9] = (x = 1, x);
}
