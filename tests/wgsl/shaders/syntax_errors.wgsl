// The parser finds its feet after each of these.
struct Broken {
  a f32,  // error: expected ':', found 'f32'
  b: f32;  // error: expected ',' or '}', found ';'
}

let early = 1;  // error: use 'const' at module scope
const __secret = 1;  // error: two underscores
@locaton(0) var x: f32;  // error: did you mean 'location'?
@group(0) @group(1) var y: f32;  // error: is given twice
@vertex const z = 1;  // error: does not apply to this declaration

fn statements(a: i32) {
  let a = 1;  // error: 'a' is already declared
  let class = 1;  // error: found the reserved word 'class'
  let b = a & a | a;  // error: mixing '&' and '|' needs parentheses
  let c = a < a < a;  // error: needs parentheses
  let d = a << 1 + 2;  // error: needs parentheses
  let e;  // error: expected '='
  a + 1;  // error: expected '='
  if a > { a = 1; } else { a = 2; }  // error: expected an expression
  for (var i = 0; i <; i++) { }  // error: expected an expression
  loop { break if true; }  // error: 'break if' must be the last statement of 'continuing'
  switch a { default { } case 1, default { } }  // error: only one 'default'
  loop {
    continue;  // error: skips the declaration of 'late'
    let late = 1;
    continuing { break if late > 0; }
  }

fn unclosed() {  // error: expected a statement, found the keyword 'fn'
  return 1 2;  // error: expected ';', found '2'
}
