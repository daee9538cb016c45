// An override with an id follows its default, unless the pipeline gives it a value. That may be
// the very value that its default would have had.
// specialize: base=5, pinned=2, flag=False
// expect 0: f32 6 2 2.5 0 1
override base = 1u;
@id(10) override follows = base + 1;
@id(11) override pinned = base + 1;
@id(12) override half = f32(base) / 2;
@id(13) override flag = base > 2;
@id(14) override large = base > 2;

@group(0) @binding(0) var<storage, read_write> result: array<f32, 5>;

@compute @workgroup_size(1)
fn main() {
  result = array(f32(follows), f32(pinned), half, f32(flag), f32(large));
}
