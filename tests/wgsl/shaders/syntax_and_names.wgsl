/* Comments /* nest */, and declarations come in any order. */
// expect 0: i32 1 0 2 9 5 7 3

@compute @workgroup_size(1,)
fn main() {
  let a = 1; let b = 2; let c = 3;
  var grid: array<array<i32, select(1, 2, 4 > 2)>, 1 << 0>= array(array(0, 2));
  result[0] = i32(a < b || b > c);
  result[1] = select(0, 1, (a < b) == (b > c));
  result[2] = grid[0][1];
  result[3] = Δέλτα(3);
  {
    let a = a + 4;
    let i32 = a;
    result[4] = i32;
  }
  result[5] = min(3, 4);
  result[6] = vec3(c).lone;
}

fn Δέλτα(検定: Whole) -> Whole { let main = 検定; return main * 検定; }
fn min(Whole: Whole, b: Whole) -> Whole { return Whole + b; }
struct vec3 { lone: Whole }
alias Whole = i32;
@group(0) @binding(SLOT) var<storage, read_write> result: array<Whole, 7>;
const SLOT = 0;;
