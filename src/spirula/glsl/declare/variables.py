"""Declares variables and constants. Resources and stage variables go on to their own modules."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i32, i64

from spirula.cfamily.tree import InitializerList
from spirula.front.places import MemoryPlace, at_local, at_pointer
from spirula.front.scopes import ValueMeaning
from spirula.glsl import tree
from spirula.glsl.check import names
from spirula.glsl.check.constructors import initial_value
from spirula.glsl.context import GlslContext
from spirula.glsl.declare import (
    arrays,
    layouts,
    qualifiers,
    redeclarations,
    resources,
    shared,
    types,
    varyings,
)
from spirula.glsl.declare.qualifiers import Qualifiers
from spirula.glsl.declare.specialization import specialize
from spirula.glsl.extensions import NO_VERSION, Needs
from spirula.ir import codes
from spirula.ir.annotations import MEMORY, NON_UNIFORM, PRECISE, READ_ONLY
from spirula.ir.specialization import is_constant_in
from spirula.ir.types import (
    ARRAY,
    HAS_COOPERATIVE,
    HAS_OPAQUE,
    HAS_POISON,
    HAS_REFERENCE,
    POISON,
    Type,
    has_state,
)
from spirula.ir.values import (
    AT_RUN_TIME,
    POISONED,
    USES_NON_UNIFORM,
    Global,
    Value,
)

_COMPUTED_GLOBALS: Final = Needs(0, NO_VERSION, "GL_EXT_shader_non_constant_global_initializers")
_COMPUTED_CONSTANTS: Final = Needs(420, NO_VERSION, "GL_ARB_shading_language_420pack")


def declare_variables(cx: GlslContext, node: tree.Variables) -> None:
    gathered = qualifiers.gather(cx, node.qualifiers)
    base = types.specified(cx, node.specifier)
    if not node.declarators:
        return
    flags = types.value_flags(cx, gathered, base, node.specifier.at)
    for declarator in node.declarators:
        cx.build.at = declarator.at
        type_ = types.declared(cx, base, declarator)
        if cx.scopes.depth == 0 and redeclarations.variable(cx, gathered, type_, declarator):
            continue
        if type_.kind == ARRAY and _sizes_earlier_array(cx, type_, declarator):
            continue
        if gathered.storage:
            value = _with_storage(cx, gathered, type_, declarator, flags)
        else:
            value = _ordinary(cx, gathered, type_, declarator, flags)
        names.declare(cx, declarator.name, ValueMeaning(declarator.at, value))


def _sizes_earlier_array(cx: GlslContext, type_: Type, node: tree.Declarator) -> bool:
    """`float a[]; float a[4];` is one array."""
    earlier = node.name.meaning
    if not isinstance(earlier, ValueMeaning) or earlier.depth != cx.scopes.depth:
        return False
    place = earlier.value
    if (
        not isinstance(place, MemoryPlace)
        or place.parent is not None
        or node.initializer is not None
    ):
        return False
    if not arrays.is_unsized(place.type) or place.type.element is not type_.element:
        return False
    if type_.count != 0:
        arrays.resize(cx, place, type_, node.at)
    return True


def _ordinary(
    cx: GlslContext, gathered: Qualifiers, type_: Type, node: tree.Declarator, flags: i64
) -> Value:
    """A local or global variable of one invocation, or a constant."""
    at = node.at
    is_global = cx.scopes.depth == 0
    if gathered is not qualifiers.NONE:
        allowed = PRECISE | NON_UNIFORM | (MEMORY if type_.traits & HAS_REFERENCE else 0)
        kinds = layouts.CONSTANT_ID if is_global and gathered.is_const else 0
        qualifiers.allow(cx, gathered, allowed, kinds, "this variable")
        if gathered.bits & NON_UNIFORM:
            flags |= NON_UNIFORM
            cx.build.note(USES_NON_UNIFORM)
    if type_.traits & HAS_OPAQUE:
        if not has_state(type_):
            return cx.fail(at, f"a variable of the opaque type '{cx.spell(type_)}' must be uniform")
        if node.initializer is not None or gathered.is_const:
            return cx.fail(at, f"only its own functions can initialize a '{cx.spell(type_)}'")
    initial: Value | None = None
    if node.initializer is not None:
        initial = initial_value(cx, type_, node.initializer, at)
        if initial.type is not POISON or type_.kind == ARRAY or gathered.is_const:
            type_ = initial.type
    elif gathered.is_const:
        return cx.fail(at, f"the constant '{node.name.name}' needs a value")
    if type_ is POISON or not _is_complete(cx, type_, at):
        return POISONED
    if initial is not None and gathered.is_const:
        if gathered.layout_kinds & layouts.CONSTANT_ID:
            return specialize(cx, gathered.number("constant_id"), initial, node)
        if initial.known != AT_RUN_TIME:
            return initial
        # No cooperative matrix is ever folded.
        if not type_.traits & HAS_COOPERATIVE and (
            is_global or not cx.is_open(_COMPUTED_CONSTANTS) or type_.traits & HAS_REFERENCE
        ):
            return cx.fail(at, f"the value of the constant '{node.name.name}' must be constant")
    cx.allows_arithmetic(type_, at)
    cx.build.at = at
    access: i64 = READ_ONLY if gathered.is_const else 0
    if is_global:
        place = at_pointer(_private(cx, type_, node, initial), access)
        place.root.flags = i32(flags)
    else:
        variable = cx.build.local(node.name.name, type_)
        variable.flags = i32(flags)
        place = at_local(cx.build, variable, access)
        if initial is not None:
            place.store(cx.build, initial)
    if arrays.is_unsized(type_):
        arrays.await_size(cx, place, at)
    return place


def _is_complete(cx: GlslContext, type_: Type, at: i64) -> bool:
    if type_.kind == ARRAY and (
        arrays.has_unsized_element(type_) or (cx.is_es and type_.count == 0)
    ):
        cx.report.error(at, f"the array '{cx.spell(type_)}' needs a size")
        return False
    return True


def _private(cx: GlslContext, type_: Type, node: tree.Declarator, initial: Value | None) -> Global:
    variable = cx.module.add_global(node.name.name, type_, codes.STORAGE_PRIVATE, node.at)
    if initial is not None and is_constant_in(initial, cx.options.target.spirv):
        variable.initializer = initial
    elif initial is not None:
        if initial.known == AT_RUN_TIME and initial.type is not POISON:
            cx.require(_COMPUTED_GLOBALS, node.at, "a global's initializer that is not constant")
        cx.build.store(variable, initial)
    return variable


def _with_storage(
    cx: GlslContext, gathered: Qualifiers, type_: Type, node: tree.Declarator, flags: i64
) -> Value:
    storage = gathered.storage
    at = node.at
    if cx.scopes.depth != 0:
        return cx.fail(gathered.position(storage, at), f"only a global variable can be '{storage}'")
    if storage == "inout" or storage == "buffer" or gathered.is_const:
        word = "const " + storage if gathered.is_const else storage
        subject = "a block" if storage == "buffer" else "a parameter"
        return cx.fail(gathered.position(storage, at), f"only {subject} can be '{word}'")
    if type_.traits & HAS_POISON:
        return POISONED
    if arrays.has_unsized_element(type_):
        return cx.fail(at, "only an array's first size may be left out")
    if storage != "uniform" and type_.traits & HAS_OPAQUE:
        return cx.fail(
            at, f"a variable of the opaque type '{cx.spell(type_)}' cannot be '{storage}'"
        )
    if type_.traits & HAS_COOPERATIVE:
        return cx.fail(at, f"a variable that holds a cooperative matrix cannot be '{storage}'")
    name = node.name.name
    place: MemoryPlace | None
    if storage == "uniform":
        place = resources.opaque(cx, gathered, type_, name, at)
    elif storage == "in" or storage == "out":
        place = varyings.variable(cx, gathered, type_, name, at)
    else:
        place = shared.declare(cx, gathered, type_, name, at)
    if place is None:
        return POISONED
    variable = place.root
    variable.flags |= i32(flags)
    if node.initializer is not None:
        initial = initial_value(cx, type_, node.initializer, at)
        is_empty = isinstance(node.initializer, InitializerList) and not node.initializer.items
        if storage == "shared" and is_empty and isinstance(variable, Global):
            variable.initializer = initial
        else:
            cx.report.error(at, f"a variable that is '{storage}' cannot have an initializer")
    return place
