enable subgroups;
diagnostic(warning, derivative_uniformity);

@group(0) @binding(0) var<storage, read_write> shifting: i32;
@group(0) @binding(1) var<uniform> steady: i32;
var<workgroup> agreed: i32;

fn clear(p: ptr<function, i32>) { *p = 0; }
fn first_of(a: i32, b: i32) -> i32 { return a; }

@compute @workgroup_size(64)
fn kernel(@builtin(workgroup_id) group: vec3u) {
  if shifting > 0 { shifting = 0; }
  for (var i = 0; i < shifting; i++) { if i > 3 { break; } }
  if steady > 0 { return; } else if shifting > 0 { shifting = 1; }
  workgroupBarrier();
  var n = shifting;
  clear(&n);
  if n + first_of(steady, shifting) + workgroupUniformLoad(&agreed) > i32(group.x) {
    workgroupBarrier();
  }
  if subgroupAny(steady > 0) { _ = subgroupElect(); }
}

@fragment
fn shade(@location(0) x: f32) {
  if x > 0 {
    @diagnostic(off, derivative_uniformity) { _ = dpdx(x); }
    _ = dpdy(x);  // warning: 'dpdy' must be called in uniform control flow
  }
}
