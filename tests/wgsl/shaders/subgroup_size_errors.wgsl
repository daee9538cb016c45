enable subgroup_size_control;
@compute @workgroup_size(48) @subgroup_size(24) fn a() {}  // error: a power of 2
@compute @workgroup_size(48) @subgroup_size(32) fn b() {}  // error: must be a multiple
@compute @workgroup_size(32) @subgroup_size(32.0) fn c() {}  // error: not 'f32'
@fragment @subgroup_size(32) fn d() {}  // error: only for a compute shader
