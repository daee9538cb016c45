// groups: 2 2 1
// expect 0: u32 0 0 1 1 0 0 1 1 2 2 3 3 2 2 3 3
requires linear_indexing;

@group(0) @binding(0) var<storage, read_write> result: array<u32>;

@compute @workgroup_size(2, 2)
fn main(@builtin(global_invocation_index) cell: u32, @builtin(workgroup_index) group: u32) {
  result[cell] = group;
}
