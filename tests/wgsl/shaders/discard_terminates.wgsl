// options: discard_terminates=True
// options: discard_terminates=True, optimize=True
// options: target_env="wgpu"
// check-any: OpKill
// check-not: OpDemoteToHelperInvocation

@fragment
fn main(@location(0) x: f32) {
  loop {
    if x > 1 { break; }
    continuing {
      if x > 0 { discard; }
    }
  }
}
