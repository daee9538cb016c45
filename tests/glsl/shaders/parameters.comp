#version 450
// A function's writes to a parameter are its own, wherever they stand.
// buffer 0: i32 3 0*4
// expect 0: i32 3 3 13 6 35
layout(binding = 0) buffer Data { int three, kept, changed, summed, parts; };

int maybe(int x, bool changes) {
    int before = x;
    if (changes) x = 10;
    return changes ? x + before : x;
}

int sum(int n) {
    int total = 0;
    for (; n > 0; n--) total += n;
    return total;
}

void five(out int x) { x = 5; }

int by_parts(ivec2 v, int i) {
    precise v;
    five(v[i]);
    return 10 * v.x + v.y;
}

void main() {
    kept = maybe(three, false);
    changed = maybe(three, true);
    summed = sum(three);
    parts = by_parts(ivec2(three), 1);
}
