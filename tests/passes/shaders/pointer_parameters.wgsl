// Pointers to parts of variables, and into buffers, are legal without optimization.
// check-not: OpFunctionCall %void %bump
// buffer 0: u32 1 10 20 0
// expect 0: u32 1 10 22 7
struct Data { index: u32, values: array<u32, 2>, result: u32 }
@group(0) @binding(0) var<storage, read_write> data: Data;

fn bump(value: ptr<function, u32>) { *value += 1; }
fn bump_twice(value: ptr<function, u32>) { bump(value); bump(value); }

fn bump_stored(values: ptr<storage, array<u32, 2>, read_write>, index: u32) {
    if index > 1 { return; }
    var copy = *values;
    bump_twice(&copy[index]);
    *values = copy;
}

@compute @workgroup_size(1)
fn main() {
    bump_stored(&data.values, data.index);
    bump_stored(&data.values, data.index + 1);
    var pair = array(5u, 6u);
    bump(&pair[data.index]);
    data.result = pair[1];
}
