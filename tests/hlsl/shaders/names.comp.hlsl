// Names that hide types, words that are modifiers only before a type, and lookup by arguments.
// buffer 0: f32 2
// expect 1: f32 2 6 4 1 0 7 5
struct Light { float power; };
cbuffer Scene { Light Light; };
RWStructuredBuffer<float> result;

namespace geometry {
    struct Span { float width; };
    float doubled(Span span) { return 2 * span.width; }
}
template <class, class> static const bool is_same = false;
template <class T> static const bool is_same<T, T> = true;

float rewritten(float value, bool changes) {
    float before = value;
    if (changes)
        value = 3;
    return before + value - (changes ? 0 : 3);
}

[numthreads(1, 1, 1)]
void main() {
    float sample = Light.power, line = 3;
    geometry::Span span = { sample };
    result[0] = (sample) - 0;
    result[1] = sample * line;
    result[2] = doubled(span);
    result[3] = is_same<int, int>;
    result[4] = is_same<int, uint>;
    result[5] = rewritten(4, true);
    result[6] = rewritten(4, false);
}
