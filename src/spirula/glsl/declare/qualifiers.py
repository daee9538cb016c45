"""Gathers a declaration's qualifiers, and checks that each may stand there."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.glsl import tree
from spirula.glsl.context import GlslContext
from spirula.glsl.declare import layouts
from spirula.glsl.declare.layouts import LAYOUTS
from spirula.glsl.extensions import NO_VERSION, Needs, only_in
from spirula.glsl.keywords import PRECISIONS
from spirula.ir import annotations as bits
from spirula.ir.annotations import UNSET
from spirula.ir.types import POISON, SCALAR, is_integer
from spirula.ir.values import Constant
from spirula.options import stages

INTERPOLATION: Final = bits.FLAT | bits.NO_PERSPECTIVE | bits.PER_VERTEX
AUXILIARY: Final = bits.CENTROID | bits.SAMPLE | bits.PATCH
OF_VARYINGS: Final = INTERPOLATION | AUXILIARY | bits.INVARIANT | bits.PER_PRIMITIVE
SMOOTH: Final = 1 << 30
"""The default interpolation, which no annotation records."""
OF_MEMORY_MODEL: Final = bits.ANY_COHERENT & ~bits.COHERENT | bits.NON_PRIVATE

_SAMPLE_SHADING: Final = Needs(
    400, 320, "GL_ARB_gpu_shader5 GL_OES_shader_multisample_interpolation"
)
_LINEAR_INTERPOLATION: Final = Needs(130, NO_VERSION, "GL_NV_shader_noperspective_interpolation")
_PATCHES: Final = Needs(
    400, 320, "GL_ARB_tessellation_shader GL_EXT_tessellation_shader", "tesc tese"
)

_BITS: Final[dict[str, tuple[int, Needs | None]]] = {
    "smooth": (SMOOTH, None),
    "flat": (bits.FLAT, None),
    "noperspective": (bits.NO_PERSPECTIVE, _LINEAR_INTERPOLATION),
    "pervertexNV": (bits.PER_VERTEX, only_in("frag")),
    "pervertexEXT": (bits.PER_VERTEX, only_in("frag")),
    "centroid": (bits.CENTROID, None),
    "sample": (bits.SAMPLE, _SAMPLE_SHADING),
    "patch": (bits.PATCH, _PATCHES),
    "perprimitiveEXT": (bits.PER_PRIMITIVE, only_in("mesh frag")),
    "invariant": (bits.INVARIANT, None),
    "precise": (bits.PRECISE, None),
    "nonuniformEXT": (bits.NON_UNIFORM, None),
    "readonly": (bits.READ_ONLY, None),
    "writeonly": (bits.WRITE_ONLY, None),
    "restrict": (bits.RESTRICT, None),
    "volatile": (bits.VOLATILE, None),
    "coherent": (bits.COHERENT, None),
    "queuefamilycoherent": (bits.COHERENT, None),
    "devicecoherent": (bits.DEVICE_COHERENT, None),
    "workgroupcoherent": (bits.WORKGROUP_COHERENT, None),
    "subgroupcoherent": (bits.SUBGROUP_COHERENT, None),
    "shadercallcoherent": (bits.SHADER_CALL_COHERENT, only_in("ray")),
    "nonprivate": (bits.NON_PRIVATE, None),
}

_STORAGE: Final[dict[str, Needs | None]] = {
    **dict.fromkeys(["const", "in", "out", "inout", "uniform", "buffer"]),
    "attribute": Needs(0, NO_VERSION, "", "vert"),
    "varying": Needs(0, NO_VERSION, "", "vert frag"),
    "shared": only_in("workgroup"),
    "taskPayloadSharedEXT": only_in("task mesh"),
    "rayPayloadEXT": only_in("rgen rchit rmiss rahit"),
    "rayPayloadInEXT": only_in("rahit rchit rmiss"),
    "hitAttributeEXT": only_in("rint rahit rchit"),
    "callableDataEXT": only_in("rgen rchit rmiss rcall"),
    "callableDataInEXT": only_in("rcall"),
    **dict.fromkeys(["hitObjectAttributeEXT", "hitObjectAttributeNV"], only_in("rgen rchit rmiss")),
}
_NEWER_STORAGE: Final = {
    f"{word}NV": f"{word}EXT"
    for word in ("rayPayload", "rayPayloadIn", "hitAttribute", "callableData", "callableDataIn")
}
_STORAGE.update({older: _STORAGE[newer] for older, newer in _NEWER_STORAGE.items()})
_LARGEST: Final = 0x7FFF_FFFF


@final
class Qualifiers:
    def __init__(self, written: list[tree.Qualifier]) -> None:
        self.written = written
        self.storage = ""
        self.is_const = False
        self.precision = ""
        self.bits: i64 = 0
        self.layout_kinds: i64 = 0
        self.layout = _NO_LAYOUT
        """Each entry's number, or `UNSET` if it takes none."""
        self.packing = ""
        self.row_major: bool | None = None
        self.format = ""

    def number(self, name: str) -> i64:
        number = self.layout.get(name)
        return UNSET if number is None else number

    def position(self, name: str, otherwise: i64) -> i64:
        for qualifier in self.written:
            if qualifier.name == name:
                return qualifier.at
        return otherwise


_NO_LAYOUT: Final[dict[str, int]] = {}
NONE: Final = Qualifiers([])


def gather(cx: GlslContext, written: list[tree.Qualifier]) -> Qualifiers:
    if not written:
        return NONE
    gathered = Qualifiers(written)
    for qualifier in written:
        name = qualifier.name
        if qualifier.in_layout:
            _add_layout(cx, gathered, qualifier)
        elif name in _STORAGE:
            _add_storage(cx, gathered, qualifier)
        elif name in _BITS:
            _add_bit(cx, gathered, qualifier)
        elif name == "nontemporal":
            continue  # It is only a hint.
        elif name not in PRECISIONS:
            cx.report.error(qualifier.at, f"the qualifier '{name}' is not supported in Vulkan GLSL")
        elif gathered.precision:
            cx.report.error(qualifier.at, "a declaration can have only one precision")
        else:
            gathered.precision = name
    return gathered


def _add_storage(cx: GlslContext, gathered: Qualifiers, qualifier: tree.Qualifier) -> None:
    name = qualifier.name
    gate = _STORAGE[name]
    if gate is not None:
        cx.require(gate, qualifier.at, f"'{name}'")
        if name == "attribute" or name == "varying":
            if cx.version >= 420:
                cx.report.error(
                    qualifier.at, f"'{name}' was removed in #version 420: use 'in' or 'out'"
                )
            name = "out" if name == "varying" and cx.stage == stages.VERTEX else "in"
        name = _NEWER_STORAGE.get(name, name)
    earlier = gathered.storage
    if name == "const" and not gathered.is_const:
        gathered.is_const = True
    elif not earlier and name != "const":
        gathered.storage = name
    elif {earlier, name} == {"in", "out"}:
        gathered.storage = "inout"
    else:
        cx.report.error(qualifier.at, f"'{name}' cannot be combined with '{earlier or name}'")


def _add_bit(cx: GlslContext, gathered: Qualifiers, qualifier: tree.Qualifier) -> None:
    name = qualifier.name
    bit, gate = _BITS[name]
    if gate is not None:
        cx.require(gate, qualifier.at, f"'{name}'")
    rivals: i64 = bit
    for group in (INTERPOLATION | SMOOTH, AUXILIARY, bits.ANY_COHERENT):
        rivals |= group if bit & group else 0
    if gathered.bits & rivals:
        cx.report.error(qualifier.at, f"'{name}' cannot follow another qualifier of its kind")
    gathered.bits |= bit
    if bit & OF_MEMORY_MODEL or name == "queuefamilycoherent":
        cx.module.vulkan_memory_model = True


def _add_layout(cx: GlslContext, gathered: Qualifiers, qualifier: tree.Qualifier) -> None:
    name = qualifier.name
    at = qualifier.at
    entry = LAYOUTS.get(name)
    if entry is None:
        if name == "shared" or name == "packed":
            cx.report.error(at, f"Vulkan has no '{name}' layout: use 'std140' or 'std430'")
        else:
            cx.report.unknown(at, "layout qualifier", name, LAYOUTS)
        return
    if entry.gate is not None and not cx.require(entry.gate, at, f"'layout({name})'"):
        return
    number = UNSET
    if (qualifier.value is not None) != entry.takes_number:
        problem = "needs a value" if entry.takes_number else "takes no value"
        cx.report.error(at, f"'layout({name})' {problem}")
        return
    if qualifier.value is not None:
        value = cx.value(qualifier.value)
        if isinstance(value, Constant) and value.type.kind == SCALAR and is_integer(value.type):
            number = value.integer
        if not 0 <= number <= _LARGEST:
            if value.type is not POISON:
                cx.report.error(at, f"'{name}' must be a constant integer from 0 to {_LARGEST}")
            number = 1
    if gathered.layout is _NO_LAYOUT:
        gathered.layout = {}
    gathered.layout[name] = number
    gathered.layout_kinds |= entry.kind
    if entry.kind == layouts.PACKING:
        gathered.packing = name
    elif entry.kind == layouts.MAJORNESS:
        gathered.row_major = name == "row_major"
    elif entry.kind == layouts.FORMAT:
        gathered.format = name


def allow(cx: GlslContext, gathered: Qualifiers, allowed: i64, kinds: i64, subject: str) -> None:
    """Report each qualifier that is not among the `allowed` bits or the `kinds` of layout."""
    if gathered.bits & ~allowed == 0 and gathered.layout_kinds & ~kinds == 0:
        return
    for qualifier in gathered.written:
        name = qualifier.name
        if qualifier.in_layout:
            if name in gathered.layout and not LAYOUTS[name].kind & kinds:
                cx.report.error(qualifier.at, f"'layout({name})' cannot be applied to {subject}")
        elif name in _BITS and not _BITS[name][0] & allowed:
            cx.report.error(qualifier.at, f"'{name}' cannot be applied to {subject}")


def forbid_storage(cx: GlslContext, gathered: Qualifiers, at: i64, subject: str) -> None:
    word = gathered.storage or ("const" if gathered.is_const else "")
    if word:
        cx.report.error(gathered.position(word, at), f"'{word}' cannot be applied to {subject}")
