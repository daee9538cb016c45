"""Declares aliases and the shader's own variables. The pipeline's go to `resources`."""

from __future__ import annotations

from mypy_extensions import i64

from spirula.front.places import MemoryPlace, at_local, at_pointer
from spirula.front.scopes import ValueMeaning
from spirula.hlsl import aggregates, attributes, builtin_inputs, lookup, resources, type_names
from spirula.hlsl.context import Checker
from spirula.hlsl.meanings import Alias
from spirula.hlsl.syntax import modifiers, tree
from spirula.hlsl.types import HOLDS_RESOURCE, RayQuery, Space, Texture
from spirula.ir import codes
from spirula.ir import types as ir
from spirula.ir.annotations import PRECISE, READ_ONLY
from spirula.ir.types import POISON, Type
from spirula.ir.values import (
    AT_RUN_TIME,
    NEEDS_LEGALIZING,
    NOW,
    POISONED,
    USES_PRECISE,
    Block,
    Constant,
    Global,
    SpecConstant,
    Text,
    Value,
    zero,
)
from spirula.options import stages


def declare(cx: Checker, node: tree.Variables) -> None:
    alias = type_names.resolve(cx, node.type_name)
    given = alias.modifiers | node.type_name.modifiers
    is_local = cx.in_function()
    if node.type_name.modifiers:
        refused = modifiers.NOT_ON_LOCALS if is_local else modifiers.NOT_ON_GLOBALS
        type_names.check_modifiers(cx, node.type_name, alias.type, refused)
    if node.attributes:
        attributes.check(
            cx, node.attributes, attributes.ON_LOCAL if is_local else attributes.ON_GLOBAL
        )
    for declarator in node.declarators:
        type_ = alias.type
        if declarator.dimensions:
            type_ = type_names.with_dimensions(cx, type_, declarator.dimensions)
        if node.is_typedef:
            _declare_alias(cx, declarator, Alias(declarator.at, type_, given), alias)
        elif declarator.path is not None and declarator.path.scope is not None:
            _define_static_member(cx, declarator, declarator.path.scope)
        elif is_local and not given & modifiers.STATIC:
            _declare_local(cx, node, declarator, type_, given)
        elif not (cx.is_glslang and _repeats_loose_constant(cx, declarator, type_, given)):
            value = _global(cx, node, declarator, type_, given)
            cx.define(declarator.name, ValueMeaning(declarator.at, value))


def _repeats_loose_constant(
    cx: Checker, declarator: tree.Declarator, type_: Type, given: i64
) -> bool:
    """glslang takes two alike for one."""
    earlier = cx.own_meaning(declarator.name)
    if not isinstance(earlier, ValueMeaning) or not isinstance(earlier.value, MemoryPlace):
        return False
    is_loose = cx.open_block is None and not given & (modifiers.STATIC | modifiers.GROUP_SHARED)
    return is_loose and earlier.value.root is cx.loose_globals and earlier.value.type is type_


def _declare_alias(cx: Checker, declarator: tree.Declarator, alias: Alias, original: Alias) -> None:
    earlier = cx.own_meaning(declarator.name)
    if alias.type is original.type:
        alias.space = original.space
    if not isinstance(earlier, Alias) or earlier.type is not alias.type:
        cx.define(declarator.name, alias)


def new_local(cx: Checker, name: str, type_: Type, given: i64) -> MemoryPlace:
    variable = cx.build.local(name, type_)
    if type_.traits & HOLDS_RESOURCE and not isinstance(type_, RayQuery):
        cx.build.note(NEEDS_LEGALIZING)
    if given & modifiers.PRECISE:
        variable.flags |= PRECISE
        cx.build.note(USES_PRECISE)
    return at_local(cx.build, variable, READ_ONLY if given & modifiers.CONST else 0)


def _declare_local(
    cx: Checker, node: tree.Variables, declarator: tree.Declarator, type_: Type, given: i64
) -> None:
    initializer = declarator.initializer
    meaning = ValueMeaning(declarator.at, POISONED)
    name = declarator.name.name
    if initializer is not None and (given & modifiers.CONST or type_.kind > ir.MATRIX):
        value = aggregates.initial_value(cx, initializer, type_)
        if given & modifiers.CONST and value.known != AT_RUN_TIME:
            meaning.value = value
        elif _can_hold(cx, declarator, _sized(type_, value)):
            meaning.value = _initialized(cx, name, _sized(type_, value), given, value)
        cx.define_local(declarator.name, meaning, node.starts_loop)
        return
    if not _can_hold(cx, declarator, type_):
        cx.define_local(declarator.name, meaning, node.starts_loop)
        return
    place = meaning.value = new_local(cx, name, type_, given)
    # In `float x = x;` glslang means the outer `x`, and DXC the new one.
    if not cx.is_glslang:
        cx.define_local(declarator.name, meaning, node.starts_loop)
    if initializer is not None:
        place.store(cx.build, aggregates.initial_value(cx, initializer, type_))
    elif given & modifiers.CONST:
        place.store(cx.build, zero(type_))
    if cx.is_glslang:
        cx.define_local(declarator.name, meaning, node.starts_loop)


def _sized(declared: Type, value: Value) -> Type:
    return value.type if declared.kind == ir.ARRAY and declared.count == 0 else declared


def _initialized(cx: Checker, name: str, type_: Type, given: i64, value: Value) -> Value:
    if isinstance(type_, RayQuery) and isinstance(value, MemoryPlace):
        return value
    place = new_local(cx, name, type_, given)
    if not isinstance(type_, RayQuery):
        place.store(cx.build, value)
    return place


def _can_hold(cx: Checker, declarator: tree.Declarator, type_: Type) -> bool:
    if type_.kind <= ir.MATRIX or (type_names.is_complete(type_) and type_.kind != ir.NOTHING):
        return True
    if type_ is not POISON:
        cx.report.error(declarator.at, f"a variable cannot have the type '{cx.spell(type_)}'")
    return False


def _global(
    cx: Checker, node: tree.Variables, declarator: tree.Declarator, type_: Type, given: i64
) -> Value:
    initializer = declarator.initializer
    constant_id = attributes.find(node.attributes, "vk::constant_id")
    if type_ is POISON:
        return POISONED
    if given & (modifiers.IN | modifiers.OUT) and cx.is_glslang:
        return cx.fail(declarator.at, "only a parameter can be 'in' or 'out'")
    if constant_id is not None:
        return _specialization(cx, declarator, type_, given, cx.attribute_number(constant_id))
    builtin = attributes.find(node.attributes, attributes.BUILTIN_INPUT)
    if builtin is not None:
        return builtin_inputs.declare(cx, builtin, type_, given, declarator.at)
    if type_ is ir.STRING:
        if initializer is None and cx.is_glslang:
            return Text("")
        if initializer is None:
            return cx.fail(declarator.at, f"the string '{declarator.name.name}' needs a value")
        return aggregates.initial_value(cx, initializer, type_)
    if given & modifiers.GROUP_SHARED:
        return _shared(cx, declarator, type_)
    is_constant = cx.is_glslang and given & modifiers.CONST and not given & modifiers.UNIFORM
    if given & modifiers.STATIC or (is_constant and initializer is not None):
        return _static(cx, declarator, type_, given)
    if initializer is not None:
        outer = cx.build.block
        cx.build.block = []
        type_ = _sized(type_, aggregates.initial_value(cx, initializer, type_))
        cx.build.block = outer
        text = f"'{declarator.name.name}' is not static, so its initializer is ignored"
        cx.report.warning(initializer.at, text, "ignored-initializer")
    return resources.declare(cx, node.attributes, declarator, type_, given)


def _specialization(
    cx: Checker, declarator: tree.Declarator, type_: Type, given: i64, spec_id: int
) -> Value:
    at = declarator.at
    if given & modifiers.STATIC and not cx.is_glslang:
        return cx.fail(at, "a specialization constant cannot be static")
    if type_.kind != ir.SCALAR:
        return cx.fail(at, "a specialization constant must be a scalar")
    default = declarator.initializer
    value = Value(type_) if default is None else aggregates.initial_value(cx, default, type_)
    if not isinstance(value, Constant):
        return (
            value
            if value is POISONED
            else cx.fail(at, "a specialization constant needs a constant default")
        )
    for other in cx.module.spec_constants:
        if other.spec_id == spec_id:
            cx.report.warning(at, f"'{other.name}' has the id {spec_id} too", "constant-id")
    constant = SpecConstant(declarator.name.name, spec_id, value, at)
    cx.module.spec_constants.append(constant)
    return constant


def _shared(cx: Checker, declarator: tree.Declarator, type_: Type) -> Value:
    if declarator.initializer is not None:
        text = "the initializer of a groupshared variable is ignored"
        cx.report.warning(declarator.initializer.at, text, "ignored-initializer")
    if type_.traits & HOLDS_RESOURCE:
        return cx.fail(declarator.at, "a groupshared variable cannot hold a resource")
    if not _can_hold(cx, declarator, type_):
        return POISONED
    storage = codes.STORAGE_WORKGROUP
    if declarator.name in cx.task_payloads and cx.stage in (stages.TASK, ""):
        storage = codes.STORAGE_TASK_PAYLOAD_WORKGROUP_EXT
    variable = cx.module.add_global(declarator.name.name, type_, storage, declarator.at)
    cx.group_shared.append(variable)
    return at_pointer(variable)


def _static(cx: Checker, declarator: tree.Declarator, type_: Type, given: i64) -> Value:
    build = cx.build
    inner = ir.without_arrays(type_)
    if isinstance(inner, Texture) and inner.dim == codes.DIM_SUBPASS_DATA:
        return cx.fail(declarator.at, "a subpass input cannot be static")
    outer = build.block
    code: Block = []
    value: Value | None = None
    if declarator.initializer is not None:
        build.block = code
        value = aggregates.initial_value(cx, declarator.initializer, type_)
        build.block = outer
        type_ = _sized(type_, value)
        if given & modifiers.CONST and value.known != AT_RUN_TIME and not code:
            return value
    if not _can_hold(cx, declarator, type_):
        return POISONED
    name = cx.space.prefix + declarator.name.name
    variable = cx.module.add_global(name, type_, codes.STORAGE_PRIVATE, declarator.at)
    if given & modifiers.PRECISE:
        variable.flags |= PRECISE
        build.note(USES_PRECISE)
    if value is not None:
        _initialize(cx, variable, value, code)
    elif given & modifiers.CONST and cx.space.record is not None:
        cx.undefined_statics.append(variable)
    elif not type_.traits & HOLDS_RESOURCE:
        variable.initializer = zero(type_)
    if type_.traits & HOLDS_RESOURCE:
        build.note(NEEDS_LEGALIZING)
    return at_pointer(variable, READ_ONLY if given & modifiers.CONST else 0)


def _initialize(cx: Checker, variable: Global, value: Value, code: Block) -> None:
    """`code` makes the value. In a function it runs when the declaration is first reached."""
    build = cx.build
    if value.known == NOW and not code:
        variable.initializer = value
        return
    outer = build.block
    if cx.routine is not None and not value.type.traits & HOLDS_RESOURCE:
        done = cx.module.add_global(f"init.done.{variable.name}", ir.BOOL, variable.storage)
        done.initializer = build.boolean(False)
        build.block = build.if_(build.load(done)).otherwise
        build.store(done, build.boolean(True))
    build.block += code
    build.store(variable, value)
    build.block = outer


def _define_static_member(cx: Checker, declarator: tree.Declarator, scope: tree.Path) -> None:
    """`static const int S::n = 1;`"""
    if cx.in_function():
        cx.report.error(declarator.at, "a static member cannot be defined inside a function")
        return
    space = lookup.resolve_space(cx, scope)
    if space is None:
        return
    meaning = space.names.get(declarator.name)
    if not isinstance(meaning, ValueMeaning):
        cx.report.error(declarator.at, f"'{declarator.name.name}' is not a static member")
        return
    place = meaning.value
    if declarator.initializer is None or not isinstance(place, MemoryPlace):
        return
    variable = place.root
    assert isinstance(variable, Global)
    outer = cx.build.block
    code: Block = []
    cx.build.block = code
    inner = Space(declarator.at, space)
    inner.names = cx.space.names if cx.instance_depth else {}
    viewpoint = cx.visit(inner)
    value = aggregates.initial_value(cx, declarator.initializer, place.type)
    cx.resume(viewpoint)
    cx.build.block = outer
    _initialize(cx, variable, value, code)
    if variable in cx.undefined_statics:
        cx.undefined_statics.remove(variable)
    if place.qualifiers & READ_ONLY and value.known == NOW:
        meaning.value = value
