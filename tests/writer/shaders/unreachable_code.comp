// Merge blocks and continue targets that nothing reaches still make a valid module.
// buffer 0: i32 2
// expect 0: i32 27
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { int value; };

int either(int x) {
    if (x > 1) { return 20; } else { return 10; }
    return 0;
}

int once(int x) {
    for (int i = 0; ; i++) {
        switch (x) { default: return 7; }
    }
}

void main() {
    value = either(value) + once(value);
    return;
    value = 0;
}
