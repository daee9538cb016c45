"""From a type as it is written to the type."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.cfamily.tree import Dimension
from spirula.front.places import rvalue
from spirula.front.scopes import ValueMeaning
from spirula.hlsl import lookup
from spirula.hlsl.context import Checker
from spirula.hlsl.meanings import Alias
from spirula.hlsl.syntax import modifiers, tree
from spirula.hlsl.types import Record
from spirula.ir import types as ir
from spirula.ir.specialization import default_of, is_constant_in
from spirula.ir.types import POISON, Type
from spirula.ir.values import POISONED, Constant
from spirula.source.symbols import Meaning

_UNKNOWN: Final = Alias(0, POISON)


def resolve(cx: Checker, node: tree.TypeName) -> Alias:
    """The type, with the modifiers that come with its name. Those of `node` are not among them."""
    path = node.path
    if node.definition is not None:
        alias = cx.define_type(node.definition)
    else:
        is_plain = path.scope is None and path.arguments is None and not path.is_global
        meaning = lookup.look_up(cx, path.symbol) if is_plain else None
        alias = meaning if isinstance(meaning, Alias) else _resolve_path(cx, node, meaning)
    if not node.dimensions and not node.modifiers & modifiers.UNSIGNED:
        return alias
    type_ = alias.type
    if node.modifiers & modifiers.UNSIGNED and type_ is not POISON:
        if not ir.is_integer(type_):
            cx.report.error(node.at, f"'{cx.spell(type_)}' cannot be unsigned")
            return _UNKNOWN
        is_relaxed = type_.scalar is ir.RELAXED_I32
        scalar = ir.RELAXED_U32 if is_relaxed else ir.scalar_of(ir.UNSIGNED, type_.width)
        type_ = ir.with_scalar(type_, scalar)
    return Alias(node.at, with_dimensions(cx, type_, node.dimensions), alias.modifiers)


def _resolve_path(cx: Checker, node: tree.TypeName, nearest: Meaning | None) -> Alias:
    path = node.path
    # Unlike in C++, a variable does not hide a type where only a type can stand.
    while nearest is not None and not lookup.names_type(nearest):
        if isinstance(nearest, ValueMeaning) and nearest.value is POISONED:
            return _UNKNOWN
        nearest = nearest.shadowed or cx.builtin_meaning(path.symbol)
        if isinstance(nearest, Alias):
            return nearest
        if nearest is not None and nearest.shadowed is None:
            break
    name = path.symbol.name
    if nearest is None and name.startswith(("int16_t", "uint16_t", "float16_t")):
        cx.report.error(node.at, f"'{name}' needs 16-bit types, which are not enabled")
        return _UNKNOWN
    outer_majorness = cx.majorness
    for argument in path.arguments or []:
        if isinstance(argument, tree.TypeName):
            cx.majorness = majorness(cx, argument.modifiers | _named_modifiers(cx, argument))
    meaning = lookup.resolve_path(cx, path, "type")
    cx.majorness = outer_majorness
    if isinstance(meaning, Alias):
        return meaning
    if meaning is not None:
        cx.report.error(node.at, f"'{name}' is not a type")
    return _UNKNOWN


def _named_modifiers(cx: Checker, node: tree.TypeName) -> i64:
    meaning = lookup.look_up(cx, node.path.symbol)
    return meaning.modifiers if isinstance(meaning, Alias) else 0


def majorness(cx: Checker, given: i64) -> i64:
    """`ROW_MAJOR` or `COLUMN_MAJOR`: what the modifiers say, else what is in force."""
    return given & modifiers.ROW_MAJOR or given & modifiers.COLUMN_MAJOR or cx.majorness


def check_modifiers(cx: Checker, node: tree.TypeName, type_: Type, refused: i64) -> None:
    """`refused` are the modifiers that mean nothing where the declaration stands."""
    given = node.modifiers
    if ir.without_arrays(type_).kind != ir.MATRIX and not type_.traits & ir.HAS_POISON:
        refused |= modifiers.ROW_MAJOR | modifiers.COLUMN_MAJOR
    if given & refused and not cx.is_glslang:
        word = next(word for word, bits in modifiers.WORDS.items() if bits & given & refused)
        cx.report.error(node.at, f"'{word}' does not apply to this declaration")


def with_dimensions(cx: Checker, element: Type, dimensions: list[Dimension]) -> Type:
    """An array with no size is runtime-sized, until an initializer counts it."""
    type_ = element
    for position in range(len(dimensions) - 1, -1, -1):
        if type_ is POISON:
            break
        type_ = _array(cx, type_, dimensions[position])
    return type_


def _array(cx: Checker, element: Type, dimension: Dimension) -> Type:
    if not is_complete(element) or element is ir.STRING:
        cx.report.error(dimension.at, f"an array cannot hold '{cx.spell(element)}'")
        return POISON
    if dimension.size is None:
        return cx.module.array(element, 0)
    length = rvalue(cx.build, cx.expression(dimension.size))
    if length.type is POISON:
        return POISON
    default = default_of(length)
    is_whole = length.type.kind == ir.SCALAR and length.type.family != ir.FLOAT
    if default is None or not is_whole or not is_constant_in(length, cx.options.target.spirv):
        cx.report.error(dimension.size.at, "the size of an array must be a constant integer")
        return POISON
    if not 0 < default.integer < 1 << 32:
        cx.report.error(dimension.size.at, f"an array cannot have {default.integer} elements")
        return POISON
    array = cx.module.array(
        element, default.integer, None if isinstance(length, Constant) else length
    )
    return array if cx.within_limits(array, dimension.at) else POISON


def is_complete(type_: Type) -> bool:
    """Whether a variable can have the type."""
    if isinstance(type_, Record):
        return type_.is_complete and not type_.is_interface
    if type_.kind == ir.NOTHING:
        return type_ is ir.STRING or type_ is POISON
    return type_.kind != ir.ARRAY or type_.count != 0
