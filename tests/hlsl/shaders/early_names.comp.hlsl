// A prototype may name a struct before its definition, and a statement may start with `::`.
// buffer 0: u32 5 0*4
// expect 0: u32 5 10 6 7 5
RWStructuredBuffer<uint> result;

struct Wide;
struct Narrow {
    uint half_;
    Wide widened();
};
uint successor(struct Counter counter);
struct View view();
uint first(View view);

struct Wide { uint whole; };
struct Counter { uint count; };
struct View { RWStructuredBuffer<uint> words; };

Wide Narrow::widened() {
    Wide wide = {2 * half_};
    return wide;
}

void mark() { result[3] = 7; }
struct Marker {
    void mark() { ::mark(); }
};

[numthreads(1, 1, 1)]
void main() {
    ::Narrow narrow = {result[0]};
    ::result[1] = narrow.widened().whole;
    struct Counter counter = {result[0]};
    result[2] = successor(counter);
    Marker marker;
    marker.mark();
    result[4] = first(view());
}

uint successor(Counter counter) { return counter.count + 1; }
uint first(View view) { return view.words[0]; }
View view() {
    View made = {result};
    return made;
}
