"""Times `spirula build` on permutations of a 200-line shader with includes, beside glslc.

Usage: python benchmarks/project_build.py [--jobs N] [--skip-large]

Run it with the Python of a compiled install, and with glslc on PATH.
"""

import argparse
import itertools
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PEER_SAMPLE = 200
COMMON = """#ifndef COMMON_GLSL
#define COMMON_GLSL
const float PI = 3.14159265;
#define SATURATE(x) clamp(x, 0.0, 1.0)
struct Light { vec4 position; vec4 colour; vec4 cone; };
layout(set = 0, binding = 0) uniform Frame { vec4 eye; vec4 fog; Light lights[LIGHTS]; } frame;
#endif
"""
FOG = """#include "common.glsl"
vec3 add_fog(vec3 colour, float range) {
    return mix(frame.fog.rgb, colour, SATURATE(exp(-range * frame.fog.a)));
}
"""
LAYER = """
// Layer {n} of the material.
vec3 layer{n}(vec3 normal, vec3 to_eye, vec3 to_light, vec2 uv) {{
    vec4 texel = texture(layers[{n}], uv * {n}.5 + float(VARIANT));
    vec3 halfway = normalize(to_eye + to_light);
    float facing = SATURATE(dot(normal, to_light));
    float roughness = max(texel.a * texel.a, 0.0{n}1);
#if QUALITY > {n}
    float peak = SATURATE(dot(normal, halfway));
    float spread = peak * peak * (roughness - 1.0) + 1.0;
    float gloss = roughness / (PI * spread * spread);
#else
    float gloss = pow(SATURATE(dot(normal, halfway)), 2.0 / roughness);
#endif
    vec3 fresnel = mix(texel.rgb, vec3(1.0), pow(1.0 - SATURATE(dot(halfway, to_eye)), 5.0));
    return (texel.rgb / PI + fresnel * gloss) * facing;
}}
"""
MATERIAL = """#version 450
#include "common.glsl"
#if FOG
#include "fog.glsl"
#endif
layout(set = 1, binding = 0) uniform sampler2D layers[10];
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 pixel;
{layers}
void main() {{
    vec3 to_eye = normalize(frame.eye.xyz - position);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < LIGHTS; i++) {{
        vec3 to_light = normalize(frame.lights[i].position.xyz - position);
{calls}
    }}
#if FOG
    sum = add_fog(sum, distance(frame.eye.xyz, position));
#endif
    pixel = vec4(sum, 1.0);
}}
"""
CALL = "        sum += layer{n}(normal, to_eye, to_light, uv) * frame.lights[i].colour.rgb;"


def axes(count):
    return {
        "FOG": [0, 1],
        "QUALITY": range(10),
        "LIGHTS": range(1, 11),
        "VARIANT": range(count // 200),
    }


def write_project(folder, count):
    layers = "".join(LAYER.format(n=n) for n in range(10))
    calls = "\n".join(CALL.format(n=n) for n in range(10))
    permutations = ", ".join(f"{macro} = {list(values)}" for macro, values in axes(count).items())
    files = {
        "material.frag": MATERIAL.format(layers=layers, calls=calls),
        "common.glsl": COMMON,
        "fog.glsl": FOG,
        "spirula.toml": f'[[shader]]\nsource = "*.frag"\npermutations = {{ {permutations} }}',
    }
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)


def build(label, folder, jobs):
    """Prints and returns the wall time. The memory is that of the largest process."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "spirula", "build", "--jobs", str(jobs)]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        tally = process.stdout.read().strip()
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    assert status == 0, tally
    print(f"{label:24} {seconds:7.2f} s {usage.ru_maxrss / 1024:5.0f} MB   {tally}")
    return seconds


def peer_seconds(folder, count, jobs):
    """glslc under xargs on a sample, scaled to the whole."""
    macros = axes(count)
    sample = random.Random(0).sample(list(itertools.product(*macros.values())), PEER_SAMPLE)
    lines = [
        " ".join(f"-D{macro}={value}" for macro, value in zip(macros, values, strict=True))
        + f" material.frag -o peer{number}.spv\n"
        for number, values in enumerate(sample)
    ]
    start = time.perf_counter()
    command = ["xargs", f"-P{jobs}", "-L1", "glslc", "--target-env=vulkan1.1"]
    subprocess.run(command, input="".join(lines), text=True, cwd=folder, check=True)
    return (time.perf_counter() - start) * count / PEER_SAMPLE


def main(scratch, jobs, skip_large):
    small, large = scratch / "small", scratch / "large"
    write_project(small, 10_000)
    peer = peer_seconds(small, 10_000, jobs)
    print(f"{'glslc, from a sample':24} {peer:7.2f} s")
    full = build("10,000 permutations", small, jobs)
    unchanged = build("nothing changed", small, jobs)
    (small / "fog.glsl").write_text(FOG.replace("exp(", "exp2("))
    build("one include edited", small, jobs)
    print(f"{peer / full:.0f}x as fast as glslc; nothing changed takes {unchanged / full:.0%}")
    if not skip_large:
        write_project(large, 100_000)
        ratio = build("100,000 permutations", large, jobs) / full
        build("nothing changed", large, jobs)
        print(f"Ten times the permutations take {ratio:.1f} times as long")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--skip-large", action="store_true")
    arguments = parser.parse_args()
    subprocess.run([sys.executable, "-m", "spirula", "--version"], check=True)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), arguments.jobs, arguments.skip_large)
