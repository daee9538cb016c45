"""What is known while one GLSL shader is checked."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.cfamily import tree
from spirula.cfamily.lowering import Lowering
from spirula.cfamily.parser import StatementParser
from spirula.front.bindings import Resource
from spirula.front.builtins import Invocation
from spirula.front.calls import CallGraph
from spirula.front.overloads import IN, Signature
from spirula.front.places import MemoryPlace
from spirula.glsl.extensions import ARITHMETIC_TYPES, NO_VERSION, STAGE_BITS, Needs
from spirula.glsl.rules import GlslRules
from spirula.ir import codes
from spirula.ir.annotations import READ_ONLY, WRITE_ONLY
from spirula.ir.layout import Layouts
from spirula.ir.module import EntryPoint, Module
from spirula.ir.ops import Op
from spirula.ir.types import HAS_8_BIT, HAS_FLOAT16, HAS_INT16, HAS_SMALL, VOID, Reference, Type
from spirula.ir.values import Function, Global, SpecConstant, Value
from spirula.options import stages
from spirula.options.record import Options
from spirula.source.symbols import Meaning, Symbol

ARITHMETIC_EXTENSIONS: Final = {
    HAS_8_BIT: f"{ARITHMETIC_TYPES}_int8",
    HAS_INT16: f"{ARITHMETIC_TYPES}_int16",
    HAS_FLOAT16: f"{ARITHMETIC_TYPES}_float16",
}

# Entries of `StageLayout.numbers` that size a stage's arrays, besides those named as in a layout.
INPUT_VERTICES: Final = "the input primitive's vertices"
PATCH_VERTICES: Final = "gl_MaxPatchVertices"
FRAGMENT_VERTICES: Final = "a triangle's vertices"


@final
class UserFunction(Signature):
    def __init__(self, parameters: list[Type], modes: list[int], function: Function) -> None:
        super().__init__(parameters, modes, function.result)
        self.function = function
        self.qualifiers: list[int] = []
        """Each parameter's memory qualifiers."""
        self.result_flags: i64 = 0
        """`RELAXED` and `PRECISE`."""
        self.is_defined = False


@final
class Functions(Meaning):
    """The functions of one name that the shader declares."""

    def __init__(self, at: i64) -> None:
        super().__init__(at)
        self.overloads: list[UserFunction] = []
        self.written: int = 0
        """A bit for each position at which one of them has an `out` or `inout` parameter."""

    def add(self, function: UserFunction) -> None:
        self.overloads.append(function)
        for position, mode in enumerate(function.modes):
            if mode != IN:
                self.written |= 1 << position


@final
class Unsized:
    """An array declared with `[]`, whose size follows from a layout or from its indices."""

    def __init__(self, at: i64, place: MemoryPlace, source: str = "") -> None:
        self.at = at
        self.place = place
        self.source = source
        """The entry of `StageLayout.numbers` that gives the size, if one does."""
        self.least = 1
        self.is_runtime_sized = False


@final
class StageLayout:
    """What declarations such as `layout(triangles) in;` have said."""

    def __init__(self) -> None:
        self.numbers = {PATCH_VERTICES: 32, FRAGMENT_VERTICES: 3}
        self.words: dict[str, str] = {}
        """By what each chooses, such as "input primitive"."""
        self.specialized_sizes: dict[str, SpecConstant] = {}


@final
class Capture:
    """An output that transform feedback writes to a range of a buffer."""

    def __init__(
        self, at: i64, buffer: int, start: int, end: int, alignment: int, variable: Global
    ) -> None:
        self.at = at
        self.buffer = buffer
        self.start = start
        self.end = end
        self.alignment = alignment
        self.variable = variable


@final
class Defaults:
    """What `layout(...) uniform;` and its like set for later declarations."""

    def __init__(self) -> None:
        self.packing: dict[str, str] = {}
        self.row_major: dict[str, bool] = {}
        self.stream: i64 = 0
        self.xfb_buffer: i64 = 0
        self.invariant_outputs = False


class GlslContext(Lowering):
    def __init__(
        self, rules: GlslRules, stage: str, options: Options, parser: StatementParser
    ) -> None:
        language = codes.SOURCE_ESSL if rules.is_es else codes.SOURCE_GLSL
        super().__init__(Module(language, rules.version), options, parser)
        self.symbols = rules.symbols
        self.version: i64 = rules.version
        self.is_es = rules.is_es
        self.stage = stage
        self.stage_bit: i64 = STAGE_BITS[stage]
        self.extensions: set[str] = set()
        self.storage_only: i64 = HAS_SMALL
        """The traits of the types that no extension has allowed in arithmetic."""
        self.has_precisions = rules.is_es
        """Whether a declaration with no precision may have a default that matters."""
        self.entry = EntryPoint("main", stage, Function("main", VOID))
        self.layout = StageLayout()
        self.defaults = Defaults()
        self.calls = CallGraph()
        self.calls_ahead = False
        """Some call comes before the end of its callee, so it may recurse or find no body."""
        self.struct_count: i64 = 0
        self.functions: dict[tuple[object, ...], UserFunction] = {}
        """By name and the types of the parameters."""
        self.resources: list[Resource] = []
        self.varyings: list[tuple[Global, bool]] = []
        """The shader's own inputs and outputs, and whether each is an array over vertices."""
        self.builtins: dict[tuple[int, int], Global] = {}
        """By builtin and storage class."""
        self.builtin_blocks: dict[str, MemoryPlace] = {}
        """By the name of the instance; `gl_PerVertex` for the one that has none."""
        self.redeclared: set[str] = set()
        """The builtin variables that the shader has declared itself."""
        self.stage_data: dict[tuple[int, int], Global] = {}
        """Push constants, payloads and the like, by storage class and location."""
        self.unsized: dict[object, Unsized] = {}
        """By variable or by member."""
        self.spec_ids: dict[int, SpecConstant] = {}
        self.block_names: dict[Symbol, dict[str, int]] = {}
        """Where each was declared, by storage qualifier."""
        self.buffers: list[tuple[Global, Layouts]] = []
        self.references: list[tuple[Reference, int]] = []
        self.cooperative_types: dict[tuple[object, ...], Type] = {}
        self.interlocks: list[Op] = []
        self.captures: list[Capture] = []
        self.xfb_strides: dict[int, int] = {}

    def expression(self, node: tree.Expression) -> Value:
        """An expression's value, which may still be a `Place`."""
        raise AssertionError

    def has(self, extension: str) -> bool:
        return extension in self.extensions

    def has_derivatives(self) -> bool:
        return self.stage == stages.FRAGMENT or "derivative group" in self.layout.words

    def access_to(self, storage: i64) -> i64:
        """The qualifier that each of the stage's inputs, or each of its outputs, has."""
        if storage == codes.STORAGE_INPUT:
            return READ_ONLY
        return WRITE_ONLY if self.stage == stages.MESH else 0

    def since(self, desktop: i64, es: i64) -> bool:
        return self.version >= (es if self.is_es else desktop)

    def is_open(self, gate: Needs) -> bool:
        if not gate.stages & self.stage_bit:
            return False
        if self.since(gate.desktop, gate.es):
            return True
        for extension in gate.extensions:
            if extension in self.extensions:
                return True
        return False

    def require(self, gate: Needs, at: i64, subject: str) -> bool:
        """Whether a gate is open. If not, it says what `subject` needs."""
        if self.is_open(gate):
            return True
        if not gate.stages & self.stage_bit:
            self.report.error(at, f"{subject} is not available in the {self.stage} stage")
            return False
        ways = [f"the extension {gate.extensions[0]}"] if gate.extensions else []
        version = gate.es if self.is_es else gate.desktop
        if version != NO_VERSION:
            ways.insert(0, f"#version {version}{' es' if self.is_es else ''}")
        profile = "ESSL" if self.is_es else "desktop GLSL"
        reason = f"needs {' or '.join(ways)}" if ways else f"is not available in {profile}"
        self.report.error(at, f"{subject} {reason}")
        return False

    def require_plain_flow(self, name: str, at: i64) -> None:
        """For a builtin that every invocation must call at the same point."""
        function = self.build.function
        if function.name != "main" or self.build.block is not function.body:
            where = "in 'main', outside any control flow and before any 'return'"
            self.report.error(at, f"in this stage '{name}' must stand {where}")

    def allows_arithmetic(self, type_: Type, at: i64) -> bool:
        """Whether a type may be used for more than storage. If not, it says so."""
        missing = type_.traits & self.storage_only
        if missing:
            name = ARITHMETIC_EXTENSIONS[missing & -missing]
            self.report.error(at, f"this use of '{self.spell(type_)}' needs the extension {name}")
        return missing == 0


def context_of(call: Invocation) -> GlslContext:
    cx = call.cx
    assert isinstance(cx, GlslContext)
    return cx
