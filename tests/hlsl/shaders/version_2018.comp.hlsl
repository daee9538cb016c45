// Before 2021, `&&`, `||` and `?:` go by components and evaluate everything; loop variables leak.
// options: hlsl_version=2018
// expect 0: i32 2 1 20 0 1 3 5
RWStructuredBuffer<int> result;
static int calls;
bool touch() { calls++; return true; }

[numthreads(1, 1, 1)]
void main() {
    bool never = result[0] != 0 && touch();
    bool either = true ? true : touch();
    result[0] = calls;
    int2 picked = bool2(either, never) ? int2(1, 2) : int2(10, 20);
    result[1] = picked.x;
    result[2] = picked.y;
    bool2 both = bool2(true, true) && bool2(never, either);
    result[3] = both.x;
    result[4] = both.y;
    for (int n = 0; n < 3; n++) {}
    result[5] = n;
    for (int n = 0; n < 5; n++) {}
    result[6] = n;
}
