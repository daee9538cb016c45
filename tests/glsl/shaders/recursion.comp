#version 450
int odd(int n);
int even(int n) { return odd(n - 1); }
int odd(int n) { return even(n - 1); } // error: recurs
void main() { even(4); }
