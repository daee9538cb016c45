#version 450
int missing(int n);
int unwanted(int n);
int never_called(int n) { return unwanted(n); }
int helper(int n) { return missing(n); } // error: 'missing' is never defined
void main() { helper(4); }
