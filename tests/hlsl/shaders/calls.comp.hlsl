// Overloads, defaults, out parameters, and static variables.
// expect 0: i32 1 2 3 4 1 2 5 15 6 3 2 11 12 7 40
RWStructuredBuffer<int> result;

int which(int) { return 1; }
int which(float) { return 2; }
int which(half) { return 3; }
int which(min16float) { return 4; }
int which(float3) { return 5; }
int add(int a, int b = 10) { return a + b; }
void twice(inout float value, out int2 pair) { value *= 2; pair = int2(2, 3); }
int next() { static int calls = result[0] + 9; return ++calls; }
float saturate(int a, int b) { return a + b; }
static int scaled = add(30);

[numthreads(1, 1, 1)]
void main() {
    result[0] = which(result[1]);
    result[1] = which(1.0f);
    result[2] = which((half)1);
    result[3] = which((min16float)1);
    result[4] = which(1);
    result[5] = which(1.0);
    result[6] = which(int3(1, 2, 3));
    result[7] = add(5);
    int whole = 3;
    int3 swizzled = 0;
    twice(whole, swizzled.zx);
    result[8] = whole;
    result[9] = swizzled.x;
    result[10] = swizzled.z;
    result[11] = next();
    result[12] = next();
    result[13] = saturate(2, 4) + saturate(9.0);
    result[14] = scaled;
}
