#version 450
// buffer 0: i32 1 0*4
// expect 0: i32 1 110 4 3 6
layout(binding = 0) buffer Data { int one, fallen, odd, tested, declared; };

void main() {
    switch (one) {
    case 0: fallen += 1;
    case 1: fallen += 10;
    default: fallen += 100; break;
    case 2: fallen += 1000;
    }
    for (int i = 0; ; i++) {
        if (i == 5) break;
        if (i % 2 == 0) continue;
        odd += i;
    }
    int n = 0;
    do { if (++n < 2) continue; } while (n < 3 * one);
    tested = n;
    while (bool more = n < 6) n += int(more);
    declared = n;
}
