enable subgroups;

@group(0) @binding(0) var<storage, read_write> shifting: i32;
@group(0) @binding(1) var<uniform> steady: i32;
var<workgroup> cells: array<i32, 4>;

fn in_a_branch() {
  if shifting > 0 { workgroupBarrier(); }  // error: must be called in uniform control flow
}

fn after_a_return() {
  if shifting > 0 { return; }
  workgroupBarrier();  // error: uniform control flow
}

fn on_the_second_pass() {
  var limit = 0;
  loop {
    if limit > 0 { break; }
    workgroupBarrier();  // error: uniform control flow
    limit = shifting;
  }
}

fn partly_overwritten() {
  var v = vec2(shifting);
  v.x = 0;
  if v.x > 0 { workgroupBarrier(); }  // error: uniform control flow
}

fn short_circuit() {
  _ = shifting > 0 && dpdx(1.0) > 0;  // error: 'dpdx' must be called in uniform control flow
}

fn spoil(p: ptr<function, i32>) { *p = shifting; }
fn wait_if(n: i32) {
  if n > 0 { storageBarrier(); }  // error: 'storageBarrier' must be called
}

fn through_calls() {
  var n = 0;
  spoil(&n);
  wait_if(n);
}

fn by_argument() {
  _ = workgroupUniformLoad(&cells[shifting]);  // error: the last argument of
  _ = subgroupShuffleUp(1, u32(shifting));  // error: the last argument of
}

@compute @workgroup_size(64)
fn by_input(@builtin(subgroup_id) subgroup: u32) {
  if subgroup == 0 {
    _ = subgroupAdd(1);
    workgroupBarrier();  // error: uniform control flow
  }
}
