// specialize: scale=3, width=4, enabled=False
// expect 0: f32 6 4 0 4.5 30
// check-any: OpDecorate %scale SpecId 0
// check-any: OpDecorate %width SpecId 1
// check-any: OpDecorate %enabled SpecId 2
// check-not: %unused

override width = 2u;
@id(0) override scale = 1.0;
override enabled: bool;
override unused = 5;
override doubled = scale * 2;

@group(0) @binding(0) var<storage, read_write> result: array<f32, 5>;
var<workgroup> cells: array<u32, width * 2>;
var<private> start = scale + 1.5;

@compute @workgroup_size(width)
fn main(@builtin(local_invocation_index) index: u32) {
  cells[index + width] = 1;
  workgroupBarrier();
  var total = 0u;
  for (var cell = 0u; cell < width * 2; cell++) {
    total += cells[cell];
  }
  if index == 0 {
    result = array(doubled, f32(total), f32(enabled), start, array(10.0, 20, 30)[width / 2]);
  }
}
