// buffer 0: f32 1 2 3 4
// expect 1: f32 2 1 7 5 4 8 u32 1 0 5

struct Pair { a: f32, b: array<f32, 2> }
struct Results { values: array<f32, 6>, flags: array<u32, 2>, counter: atomic<u32> }

@group(0) @binding(0) var<uniform> given: array<vec2f, 2>;
@group(0) @binding(1) var<storage, read_write> out: Results;

fn exchange(x: ptr<function, f32>, y: ptr<function, f32>) {
  let old = *x;
  *x = *y;
  *y = old;
}

fn add(to: ptr<function, f32>, amount: f32) { *to += amount; }
fn forward(pair: ptr<function, Pair>) { add(&pair.b[1], 7); }
fn second(v: ptr<uniform, vec2f>) -> f32 { return v.y; }
fn put(slot: ptr<storage, f32, read_write>, value: f32) { *slot = value; }

@compute @workgroup_size(1)
fn main() {
  var x = given[0].x;
  var y = given[0].y;
  exchange(&x, &y);
  var pairs: array<Pair, 2>;
  var index = 1;
  let chosen = &pairs[index];
  index = 0;  // The pointer keeps the element that it was made from.
  forward(chosen);
  (*chosen).a = 5;
  out.values = array(x, y, pairs[1].b[1], pairs[1].a, second(&given[1]), 0);
  put(&out.values[5], 8);
  out.flags[0] = u32(atomicCompareExchangeWeak(&out.counter, 0, 5).exchanged);
  out.flags[1] = u32(atomicCompareExchangeWeak(&out.counter, 0, 6).exchanged);
}
