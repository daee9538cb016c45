"""Deferred shading with input attachments, from GLSL, HLSL or WGSL, saved as a PNG.

Usage: python examples/deferred_shading.py [--language glsl|hlsl|wgsl] [OUTPUT]

It needs a Vulkan driver, and the packages numpy, pillow and vulkan.
"""

import argparse
import colorsys
from pathlib import Path

import numpy as np
from PIL import Image

import spirula
from minivk import Attachment, Subpass, render

FOLDER = Path(__file__).parent / "deferred"
SHADERS = ["balls.vert", "surface.frag", "screen.vert", "lighting.frag"]
STAGES = {"vert": "vertex", "frag": "fragment"}
VERTICES_OF_A_BALL = 48 * 48 * 6
EYE = np.array([5.2, 3.6, 7.0])
LIGHTS = [
    {"position": (-3.5, 3.0, 3.0), "colour": (14, 6, 3)},
    {"position": (4.0, 2.6, -2.5), "colour": (2, 6, 14)},
    {"position": (1.5, 5.0, 4.5), "colour": (10, 10, 9)},
    {"position": (-0.7, 0.9, -0.7), "colour": (0.6, 1.6, 0.9)},
]


def compile_shader(name, language, **options):
    """GLSL has a file for each shader. The others have one file, with a function for each."""
    if language == "glsl":
        return spirula.compile_file(FOLDER / name, **options)
    function, extension = name.split(".")
    path = FOLDER / f"scene.{language}"
    return spirula.compile_file(path, entry_point=function, stage=STAGES[extension], **options)


def view_projection(aspect, near=0.1, far=100.0, zoom=3.4):
    """From EYE towards the origin. The shaders index it by column first."""
    back = EYE / np.linalg.norm(EYE)
    right = np.cross((0, 1, 0), back) / np.linalg.norm(np.cross((0, 1, 0), back))
    view = np.eye(4)
    view[:3, :3] = right, np.cross(back, right), back
    view[:3, 3] = -view[:3, :3] @ EYE
    projection = np.diag([zoom / aspect, -zoom, far / (near - far), 0])
    projection[2, 3], projection[3, 2] = near * far / (near - far), -1
    return (projection @ view).T


def balls():
    for number in range(25):
        x, z, radius = number % 5 - 2, number // 5 - 2, 0.3 + 0.06 * (number * 7 % 5)
        colour = colorsys.hsv_to_rgb(number * 0.382 % 1, 0.75, 0.95)
        yield {"centre": (1.4 * x, radius, 1.4 * z), "radii": [radius] * 3, "colour": colour}
    yield {"centre": (0, -0.3, 0), "radii": (60, 0.3, 60), "colour": (0.45, 0.45, 0.45)}


def draw(language, size, **options):
    shaders = [compile_shader(name, language, **options) for name in SHADERS]
    spirula.check(shaders[:2])
    scene = {
        "view_projection": view_projection(size[0] / size[1]),
        "eye": EYE,
        "balls": list(balls()),
        "lights": LIGHTS,
    }
    resources = {"scene": shaders[3].reflection.resource("scene").pack(scene)}
    positions, normals, colours, depth, picture = range(5)
    attachments = [Attachment(name) for name in ["rgba32f"] * 3 + ["depth32f", "rgba8"]]
    geometry = Subpass(
        shaders[:2],
        [positions, normals, colours],
        depth=depth,
        resources=resources,
        vertices=VERTICES_OF_A_BALL,
        instances=len(scene["balls"]),
    )
    inputs = {"positions": positions, "normals": normals, "colours": colours}
    lighting = Subpass(shaders[2:], [picture], inputs, resources=resources)
    return render([geometry, lighting], attachments, size)[picture]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("output", nargs="?", default="deferred.png")
    parser.add_argument("--language", choices=["glsl", "hlsl", "wgsl"], default="glsl")
    arguments = parser.parse_args()
    pixels = draw(arguments.language, (1600, 720))
    Image.fromarray(pixels[..., :3]).reduce(2).save(arguments.output, optimize=True)
    print(f"Saved {arguments.output}")
