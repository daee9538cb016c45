#version 450
// expect 0: i32 1 2 3 2 4 9
layout(binding = 0) buffer Result { int result[6]; };

int which(int x) { return 1; }
int which(float x) { return 2; }
int which(double x) { return 3; }
int later(uint x);
int min(int a, int b, int c) { return min(a, min(b, c)); }

void main() {
    result = int[](which(1), which(1.0), which(1.0lf), which(1u), later(1), min(9, 10, 11));
}

int later(uint x) { return 4; }
