// expect 0: u32 10 0 2 3  10 1 1 3  10 3 4 3  10 6 3 3
enable subgroups;

@group(0) @binding(0) var<storage, read_write> result: array<vec4u, 4>;

@compute @workgroup_size(4)
fn main(@builtin(subgroup_invocation_id) lane: u32) {
  let own = lane + 1;
  result[lane] = vec4(
    subgroupAdd(own), subgroupExclusiveAdd(own), subgroupShuffleXor(own, 1), subgroupBroadcast(own, 2),
  );
}
