#version 450
int again(int n) { return again(n - 1); } // error: recursive
void main() { again(4); }
