// buffer 0: i32 4
// expect 1: i32 10 20 20 30 9 6 2 1 12 3

@group(0) @binding(0) var<storage> four: i32;
@group(0) @binding(1) var<storage, read_write> result: array<i32, 10>;
var<private> calls: i32;

fn pick(n: i32) -> i32 {
  switch n {
    case 0: { return 10; }
    case 1, 2, { return 20; }
    case 7, default { if n > 0 { break; } return -1; }
  }
  return 30;
}

fn counted() -> bool {
  calls++;
  return true;
}

fn bump() -> i32 {
  calls += 10;
  return 1;
}

fn sign_of(n: i32) -> i32 {
  if n < 0 { return 1; } else if n == 0 { return 2; } else { return 3; }
}

@compute @workgroup_size(1)
fn main() {
  for (var n = 0; n < four; n++) {
    result[n] = pick(n);
  }
  var i = 0;
  loop {
    let step = i % 2;
    if step == 0 { continue; }
    result[4] += i;
    continuing {
      i++;
      break if i + step > four + 2;
    }
  }
  while true {
    result[5] += 2;
    if result[5] > four { break; }
  }
  _ = four > 9 && counted();
  _ = four < 9 || counted();
  _ = four < 9 && counted() && counted();
  result[6] = calls;
  calls = 0;
  calls += bump();  // The old value is read first.
  result[7] = calls;
  result[8] = four--4 - -four;
  result[9] = sign_of(four);
}
