template <typename T> template <typename U> using Pair = vector<U, 2>;  // error: a second 'template'
template <typename T> template <typename U> struct Box { U item; };  // error: a second 'template'
template <typename T> template <typename U> U same(U x) { return x; }  // error: a second 'template'

[numthreads(1, 1, 1)]
void main() {}
