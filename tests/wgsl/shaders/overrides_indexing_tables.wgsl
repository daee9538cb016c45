// An element of any table is an override expression if its index is one.
// specialize: row=1
// expect 0: f32 3 20 0 6
struct Light { power: f32, place: vec2f }
const lights = array(Light(10, vec2(1)), Light(20, vec2(2)), Light(30, vec2(3)));

override row = 0;
override corner = array(array(1.0, 2), array(3.0, 4))[row][0];
override power = lights[row].power;
override far = array<f32, 300>()[row + 200];
var<private> frame = array(mat2x2f(), mat2x2f(5, 6, 7, 8))[row];

@group(0) @binding(0) var<storage, read_write> result: array<f32, 4>;

@compute @workgroup_size(1)
fn main() {
  result = array(corner, power, far, frame[0].y);
}
