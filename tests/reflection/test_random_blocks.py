"""Packs random nested blocks, has a compute shader copy out every number, and compares."""

import random
from dataclasses import dataclass, field

import numpy as np
import pytest

import spirula
from minivk import compute
from spirula.reflection.as_c import to_c_header
from support import compile_valid, run_tool

SEEDS = range(12)


@dataclass
class Numbers:
    scalar: str
    shape: tuple


@dataclass
class Array:
    element: object
    length: int


@dataclass
class Struct:
    name: str
    members: dict


@dataclass
class Generator:
    """Each number is one more than the last, so a wrong offset cannot go unseen."""

    random: random.Random
    scalars: list
    structs: list = field(default_factory=list)
    expected: dict = field(default_factory=dict)
    """From the shader's expression for each number to its value."""

    def struct(self, depth):
        members = {f"m{n}": self.type(depth) for n in range(self.random.randint(1, 4))}
        self.structs.append(Struct(f"S{len(self.structs)}", members))
        return self.structs[-1]

    def type(self, depth):
        kind = self.random.choice(
            ["scalar", "vector", "matrix"] + ["array", "struct"] * (depth > 0)
        )
        if kind == "array":
            return Array(self.type(depth - 1), self.random.randint(1, 3))
        if kind == "struct":
            return self.struct(depth - 1)
        rank = ["scalar", "vector", "matrix"].index(kind)
        scalar = "float" if kind == "matrix" else self.random.choice(self.scalars)
        return Numbers(scalar, tuple(self.random.randint(2, 4) for _ in range(rank)))

    def value(self, type_, path):
        if isinstance(type_, Struct):
            return {
                name: self.value(each, f"{path}.{name}") for name, each in type_.members.items()
            }
        if isinstance(type_, Array):
            return [self.value(type_.element, f"{path}[{n}]") for n in range(type_.length)]
        if type_.shape:
            return self.value(Array(Numbers(type_.scalar, type_.shape[1:]), type_.shape[0]), path)
        count = len(self.expected) + 1
        values = {"float": count + 0.5, "int": -count, "uint": count, "bool": count % 3 == 0}
        self.expected[path] = values[type_.scalar]
        return values[type_.scalar]


def c_structs(generator, spell):
    def declare(name, type_):
        if isinstance(type_, Array):
            return declare(f"{name}[{type_.length}]", type_.element)
        return f"{type_.name if isinstance(type_, Struct) else spell(type_)} {name};"

    return "\n".join(
        f"struct {each.name} {{ {' '.join(declare(*member) for member in each.members.items())} }};"
        for each in generator.structs
    )


def copies(generator, cast="float"):
    return "\n".join(f"copy[{n}] = {cast}({path});" for n, path in enumerate(generator.expected))


def glsl(generator, qualifiers):
    def spell(type_):
        prefix = "" if type_.scalar == "float" else type_.scalar[0]
        names = [type_.scalar, f"{prefix}vec", "mat"]
        return names[len(type_.shape)] + "x".join(map(str, type_.shape))

    return f"""#version 450
        #extension GL_EXT_scalar_block_layout : require
        {c_structs(generator, spell)}
        layout(binding = 0) {qualifiers} Block {{ {generator.structs[-1].name} top; }} data;
        layout(binding = 1) buffer Copy {{ float copy[]; }};
        void main() {{ {copies(generator)} }}"""


def hlsl(generator, template):
    def spell(type_):
        return type_.scalar + "x".join(map(str, type_.shape))

    body = copies(generator)
    return f"""{c_structs(generator, spell)}
        struct Block {{ {generator.structs[-1].name} top; }};
        [[vk::binding(0)]] {template}<Block> data;
        [[vk::binding(1)]] RWStructuredBuffer<float> copy;
        [numthreads(1, 1, 1)] void main() {{
            {body.replace("data.", "data[1].") if "Structured" in template else body}
        }}"""


def wgsl(generator, space):
    def spell(type_):
        if isinstance(type_, Struct):
            return type_.name
        if isinstance(type_, Array):
            return f"array<{spell(type_.element)}, {type_.length}>"
        scalar, size = f"{type_.scalar[0]}32", "x".join(map(str, type_.shape))
        return [scalar, f"vec{size}<{scalar}>", f"mat{size}<{scalar}>"][len(type_.shape)]

    structs = "\n".join(
        f"struct {each.name} {{ {', '.join(f'{n}: {spell(t)}' for n, t in each.members.items())} }}"
        for each in generator.structs
    )
    return f"""{structs}
        struct Block {{ top: {generator.structs[-1].name} }}
        @group(0) @binding(0) var<{space}> data: Block;
        @group(0) @binding(1) var<storage, read_write> copy: array<f32>;
        @compute @workgroup_size(1) fn main() {{ {copies(generator, "f32")} }}"""


RULES = [
    *[
        (glsl, f"layout({rule}, {majorness}) {kind}", {})
        for rule, kind in [("std140", "uniform"), ("std430", "buffer"), ("scalar", "buffer")]
        for majorness in ("column_major", "row_major")
    ],
    (glsl, "uniform", {"hlsl_offsets": True}),
    *[
        (hlsl, template, {"layout": layout, "row_major": row_major})
        for template in ("ConstantBuffer", "StructuredBuffer")
        for layout in (None, "gl", "dx", "scalar")
        for row_major in (False, True)
    ],
    (wgsl, "uniform", {}),
    (wgsl, "storage", {}),
]


def label(rule):
    return " ".join([rule[0].__name__, rule[1], *map(str, rule[2].values())])


def plain(value):
    if isinstance(value, dict):
        return {name: plain(each) for name, each in value.items()}
    return [plain(each) for each in value] if np.ndim(value) or isinstance(value, list) else value


@pytest.mark.parametrize("rule", RULES, ids=label)
def test_the_shader_reads_what_was_packed(rule, folder):
    write, declaration, options = rule
    for seed in SEEDS:
        scalars = ["float", "int", "uint"] + ["bool"] * (write is not wgsl)
        generator = Generator(random.Random(f"{label(rule)} {seed}"), scalars)
        values = {"top": generator.value(generator.struct(3), "data.top")}
        source = write(generator, declaration)
        module = compile_valid(source, language=write.__name__, stage="compute", **options)
        block = module.reflection.resource("data")
        if "Structured" in declaration:
            values = [values, values]
        data = block.pack(values)

        copy = compute(module, {0: data, 1: np.zeros(len(generator.expected), "f4")})[1]
        assert dict(zip(generator.expected, copy.tolist(), strict=True)) == generator.expected, (
            source
        )
        assert plain(block.unpack(data)) == values, source
        assert block.pack(np.frombuffer(data, block.dtype)) == data, source
        if write is not wgsl:  # WGSL's uniforms may need their source's types.
            assert spirula.reflect(module.spirv).resource("data").pack(values) == data, source
        (folder / f"{seed}.c").write_text(to_c_header(module.reflection))
    run_tool("cc", "-std=c11", "-fsyntax-only", *map(str, folder.glob("*.c")))
