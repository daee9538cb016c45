// check: BuiltIn SubgroupSize
enable subgroup_size_control;
override lanes = 32;

@compute @workgroup_size(64) @subgroup_size(lanes)
fn main(@builtin(subgroup_size) size: u32) {
  _ = subgroupAdd(size);
}
