// WGSL packs this more tightly than Vulkan lets a uniform buffer be.
// check-not: MatrixStride
// buffer 1: f32 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
// expect 0: f32 5 6 2 15 12
struct View { place: mat3x2f, zoom: f32, @align(16) turns: array<mat2x2f, 2> }
@group(0) @binding(0) var<storage, read_write> result: array<f32>;
@group(0) @binding(1) var<uniform> view: View;

fn corner(turn: ptr<uniform, mat2x2f>) -> f32 { return (*turn)[1].y; }

@compute @workgroup_size(1)
fn main(@builtin(local_invocation_index) n: u32) {
    result[0] = view.place[2].y;
    result[1] = view.zoom;
    result[2] = view.place[n + 1].x;
    result[3] = corner(&view.turns[n + 1]);
    let whole = view;
    result[4] = whole.turns[1][0].x;
}
