#version 450
// options: optimize=True
// check-not: OpFunctionCall
// buffer 0: i32 5 100 0 0
// expect 0: i32 5 100 23 -1
layout(binding = 0) buffer Data { int values[]; };

int find(int sum) {
    for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 4; j++) {
            switch (i + j - sum) {
            case 0: return 10 * i + j;
            default: continue;
            }
        }
    }
    return -1;
}

void main() {
    values[2] = find(values[0]);
    values[3] = find(values[1]);
}
