import numpy as np

from minivk import Texture, compute
from support import compile_valid

SOURCE = """
@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var<storage, read_write> cells: array<vec4i>;

@compute @workgroup_size(3)
fn main(@builtin(local_invocation_index) i: u32) {
  cells[i].w = i32(textureLoad(picture, cells[i].xy, cells[i].z).x);
}
"""


def test_loads_outside_a_texture_give_one_of_its_texels():
    pixels = np.arange(1, 7, dtype=np.float32).reshape(2, 3, 1).repeat(4, axis=2)
    cells = np.array([[1, 0, 9, 0], [50, 0, 0, 0], [0, -1, -4, 0]], dtype=np.int32)
    after = compute(compile_valid(SOURCE, language="wgsl"), {0: Texture(pixels), 1: cells})
    assert after[1][:, 3].tolist() == [2, 3, 4]
