// Methods, inheritance, operators, namespaces, enumerations and bit fields.
// expect 0: i32 7 3 14 12 5 2 21 -3 5 0x5d 9 8 4
// expect 1: i32 6
RWStructuredBuffer<int> result;

namespace shapes {
    enum class Kind : uint { Dot, Line = 4, Plane };
    enum { First = 1, Second };
    struct Base {
        int size;
        int get() { return size; }
        void grow(int by) { size += by; }
        static int unit() { return 21; }
        static const int SIDES = 4;
    };
    struct Derived : Base {
        int extra;
        int get() { return Base::get() + this.extra; }
        int later();
    };
    int Derived::later() { return 2 * get(); }
}
using namespace shapes;
RWStructuredBuffer<Base> stored;

struct Pair {
    int a, b;
    Pair operator+(Pair other) { Pair sum = { a + other.a, b + other.b }; return sum; }
    int operator[](uint n) { return n ? b : a; }
    int operator()(int x) { return a * x; }
};
struct Packed { int low : 4; int high : 4; };

[numthreads(1, 1, 1)]
void main() {
    Derived d = { 1, 4 };
    d.grow(2);
    result[0] = d.get();
    result[1] = ((Base)d).get();
    result[2] = d.later();
    Pair p = { 1, 6 };
    result[3] = (p + p)[1];
    result[4] = (int)Kind::Plane;
    result[5] = Second;
    result[6] = shapes::Base::unit();
    Packed packed = { -3, 0 };
    packed.high = 21;
    result[7] = packed.low;
    result[8] = packed.high;
    result[9] = (packed.high << 4) | (packed.low & 15);
    result[10] = p(9);
    result[11] = sizeof(Derived);
    result[12] = d.SIDES;
    stored[0].grow(6);
}
