// expect 0: i32 7 6 120 1 2 3 10 3 9 5 1 0 12 4 8
RWStructuredBuffer<int> result;

template <typename T> T larger(T a, T b) { return a > b ? a : b; }
template <typename T, int N> T total(vector<T, N> v) { T sum = 0; for (int n = 0; n < N; n++) sum += v[n]; return sum; }
template <uint N> struct Factorial { static const uint value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const uint value = 1; };

template <typename T> struct Rank { static int get() { return 1; } };
template <typename T, int N> struct Rank<vector<T, N> > { static int get() { return 2; } };
template <> struct Rank<bool> { static int get() { return 3; } };

template <typename T, uint N = 2> struct Stack {
    using Item = T;
    T items[N];
    uint size;
    void push(T item);
    template <typename U> U top() { return (U)items[size - 1]; }
    void never_used() { items.nonsense(); }
};
template <typename T, uint N> void Stack<T, N>::push(T item) { items[size++] = item; }
template <typename T> using Two = vector<T, 2>;

template <bool B, typename T = void> struct enable_if {};
template <typename T> struct enable_if<true, T> { typedef T type; };
template <typename T> typename enable_if<(sizeof(T) > 4), int>::type is_wide(T) { return 1; }
template <typename T> typename enable_if<(sizeof(T) <= 4), int>::type is_wide(T) { return 0; }

template <typename T> int code(T) { return 0; }
template <> int code<uint>(uint) { return 12; }
template <typename T, uint N> uint length_of(T array[N]) { return N; }
template <typename B> void put(B buffer, uint at) { buffer[at] = 8; }

[numthreads(1, 1, 1)]
void main() {
    result[0] = larger(7, 3);
    result[1] = total(int3(1, 2, 3));
    result[2] = Factorial<5>::value;
    result[3] = Rank<float>::get();
    result[4] = Rank<Two<float> >::get();
    result[5] = Rank<bool>::get();
    Stack<float> stack = (Stack<float>)0;
    stack.push(10.5);
    result[6] = stack.top<int>();
    Stack<Two<int>, 3> pairs;
    pairs.size = 0;
    pairs.push(int2(3, 9));
    result[7] = pairs.items[0].x;
    Stack<Two<int>, 3>::Item item = pairs.items[0];
    result[8] = item.y;
    result[9] = larger<float>(5, 2.5);
    result[10] = is_wide(item);
    result[11] = is_wide(item.x);
    result[12] = code(1u) + code(1.0f);
    float four[4] = { 1, 2, 3, 4 };
    result[13] = length_of(four);
    put(result, 14);
}
