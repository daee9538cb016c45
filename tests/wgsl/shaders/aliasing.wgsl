var<private> total: i32;

fn copy(to: ptr<function, i32>, source: ptr<function, i32>) { *to = *source; }
fn add(a: ptr<function, i32>, b: ptr<function, i32>) -> i32 { return *a + *b; }
fn relay(a: ptr<function, i32>, b: ptr<function, i32>) { copy(b, a); }
fn reset() { total = 0; }
fn read_then_reset(p: ptr<private, i32>) { _ = *p; reset(); }
fn only_read(p: ptr<private, i32>) -> i32 { return *p + total; }

fn main() {
  var pair: array<i32, 2>;
  var other: i32;
  let alias_of_first = &pair[0];
  copy(&other, alias_of_first);
  _ = add(&other, &other) + only_read(&total);
  copy(alias_of_first, &pair[1]);  // error: another argument points into
  relay(&other, &other);  // error: another argument points into
  read_then_reset(&total);  // error: the function also uses
}
