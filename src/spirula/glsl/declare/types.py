"""Type specifiers, structs and precision."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.front.scopes import TypeMeaning, predeclare
from spirula.glsl import tree
from spirula.glsl.builtins.types import TYPES
from spirula.glsl.check import cooperative, names
from spirula.glsl.context import GlslContext
from spirula.glsl.declare import qualifiers
from spirula.glsl.declare.arrays import has_unsized_element, is_unsized, with_dimensions
from spirula.glsl.declare.qualifiers import Qualifiers
from spirula.ir.annotations import PRECISE, RELAXED
from spirula.ir.types import (
    BOOLEAN,
    F32,
    HANDLE,
    I32,
    MATRIX,
    POISON,
    STRUCT,
    U32,
    VOID,
    Member,
    Struct,
    Type,
    image_of,
    without_arrays,
)
from spirula.ir.values import USES_PRECISE, USES_RELAXED
from spirula.options import stages
from spirula.source import limits
from spirula.source.symbols import Meaning, Symbol

_LOW_BY_DEFAULT: Final = [
    TYPES[kind + shape][0] for kind in ("sampler", "texture") for shape in ("2D", "Cube")
]


@final
class _Precision(Meaning):
    """A default precision. It is scoped as a name is, under a symbol that no shader can spell."""

    def __init__(self, at: i64, precision: str) -> None:
        super().__init__(at)
        self.precision = precision


def specified(cx: GlslContext, node: tree.TypeSpecifier) -> Type:
    meaning = node.name.meaning
    if isinstance(meaning, TypeMeaning):
        type_ = meaning.type
    elif node.structure is None:
        type_ = names.type_named(cx, node.name, node.at)
    elif isinstance(node.structure, tree.Coopmat):
        type_ = cooperative.matrix_type(cx, node.structure)
    else:
        type_ = _structure(cx, node.structure)
    return with_dimensions(cx, type_, node.dimensions) if node.dimensions else type_


def declared(cx: GlslContext, base: Type, node: tree.Declarator) -> Type:
    """The type of one variable or member."""
    if base is VOID:
        return cx.fail(node.at, f"'{node.name.name}' cannot be 'void'").type
    return with_dimensions(cx, base, node.dimensions) if node.dimensions else base


def _structure(cx: GlslContext, node: tree.Structure) -> Type:
    members = Members(cx)
    for group in node.members:
        gathered = qualifiers.gather(cx, group.qualifiers)
        qualifiers.allow(cx, gathered, PRECISE, 0, "a struct's member")
        qualifiers.forbid_storage(cx, gathered, group.at, "a struct's member")
        for position in range(members.add(group, gathered), len(members.all)):
            member = members.all[position]
            if is_unsized(member.type):
                member.type = cx.fail(member.at, f"the array '{member.name}' needs a size").type
    struct = members.struct("" if node.name is None else node.name.name, node.at)
    if node.name is not None:
        names.declare(cx, node.name, TypeMeaning(node.at, struct))
    return struct


@final
class Members:
    """Collects the members of a struct or a block."""

    def __init__(self, cx: GlslContext) -> None:
        self._cx = cx
        self.all: list[Member] = []
        self._mark = cx.struct_count = cx.struct_count + 1

    def add(self, group: tree.Variables, gathered: Qualifiers, builtin: bool = False) -> i64:
        """Gives the position of the first that it adds."""
        cx = self._cx
        first: i64 = len(self.all)
        if isinstance(group.specifier.structure, tree.Structure):
            cx.report.error(
                group.specifier.at, "a struct cannot be defined inside a struct or block"
            )
        base = specified(cx, group.specifier)
        flags = value_flags(cx, gathered, base, group.specifier.at)
        for declarator in group.declarators:
            symbol = declarator.name
            member = Member(symbol.name, declared(cx, base, declarator), declarator.at)
            if symbol.mark == self._mark:
                self._refuse_twin(member)
                continue
            symbol.mark = self._mark
            if not builtin:
                names.may_declare(cx, symbol, member.at)
            if has_unsized_element(member.type):
                member.type = cx.fail(member.at, "only an array's first size may be left out").type
            if flags:
                member.annotate().qualifiers |= flags
            self.all.append(member)
        return first

    def _refuse_twin(self, member: Member) -> None:
        earlier = next(other for other in self.all if other.name == member.name)
        error = self._cx.report.error(member.at, f"there is already a member '{member.name}'")
        error.note(earlier.at, "the earlier one is here")

    def struct(self, name: str, at: i64) -> Struct:
        struct = Struct(name, self.all, at)
        if struct.count > limits.STRUCT_MEMBERS:
            self._cx.report.error(at, f"a struct can have only {limits.STRUCT_MEMBERS:,} members")
        self._cx.within_limits(struct, at)
        return struct


def value_flags(cx: GlslContext, gathered: Qualifiers, type_: Type, at: i64) -> i64:
    """`RELAXED` and `PRECISE`, as far as a declaration has them."""
    flags: i64 = gathered.bits & PRECISE
    if flags:
        cx.build.note(USES_PRECISE)
    if gathered.precision or cx.has_precisions:
        precision = _precision_of(cx, gathered.precision, without_arrays(type_), at)
        if precision == "mediump" or precision == "lowp":
            flags |= RELAXED
            cx.build.note(USES_RELAXED)
    return flags


def _precision_of(cx: GlslContext, written: str, type_: Type, at: i64) -> str:
    subject = _precision_subject(type_)
    if subject is None:
        if written and (type_.family == BOOLEAN or type_.kind == STRUCT or type_ is VOID):
            cx.report.error(at, f"'{cx.spell(type_)}' cannot have a precision")
        return ""
    if written:
        return written
    default = _precision_symbol(cx, subject).meaning
    if isinstance(default, _Precision):
        return default.precision
    is_fragment = cx.stage == stages.FRAGMENT
    if not cx.is_es or subject.kind == HANDLE or (subject.kind <= MATRIX and not is_fragment):
        return "highp"
    if subject is I32 or subject in _LOW_BY_DEFAULT:
        return "mediump"
    cx.report.error(at, f"'{cx.spell(subject)}' has no default precision here: give it one")
    predeclare(_precision_symbol(cx, subject), _Precision(at, "highp"))
    return "highp"


def _precision_subject(type_: Type) -> Type | None:
    """The type whose default precision applies."""
    if type_.kind <= MATRIX:
        scalar = type_.scalar
        return I32 if scalar is U32 else scalar if scalar is F32 or scalar is I32 else None
    return type_ if type_.kind == HANDLE or image_of(type_) is not None else None


def _precision_symbol(cx: GlslContext, subject: Type) -> Symbol:
    return cx.symbols.named(f"precision {cx.spell(subject)}")


def default_precision(cx: GlslContext, node: tree.DefaultPrecision) -> None:
    type_ = specified(cx, node.specifier)
    if _precision_subject(type_) is not type_:
        if type_ is not POISON:
            cx.report.error(
                node.specifier.at, f"'{cx.spell(type_)}' cannot have a default precision"
            )
        return
    cx.has_precisions = cx.has_precisions or node.precision != "highp"
    earlier = cx.scopes.declare(_precision_symbol(cx, type_), _Precision(node.at, node.precision))
    if isinstance(earlier, _Precision):
        earlier.precision = node.precision
