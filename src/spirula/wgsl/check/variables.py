"""Declarations with `var`, `let` and `const`, in functions and at module scope."""

from __future__ import annotations

from mypy_extensions import i64

from spirula.front.places import at_local, at_pointer, member
from spirula.ir import codes
from spirula.ir.annotations import COHERENT, READ_ONLY, UNSET, WRITE_ONLY
from spirula.ir.layout import WGSL_LAYOUT
from spirula.ir.types import (
    HAS_OPAQUE,
    HAS_POISON,
    POISON,
    Image,
    Member,
    Struct,
    Type,
)
from spirula.ir.values import AT_RUN_TIME, POISONED, Constant, Global, Value, zero
from spirula.wgsl import extensions, types
from spirula.wgsl.check.attributes import number
from spirula.wgsl.check.constants import at_run_time
from spirula.wgsl.check.context import Checker
from spirula.wgsl.check.conversions import concrete, converts, expect, materialize
from spirula.wgsl.check.expressions import template_argument, type_of, value_of
from spirula.wgsl.check.spaces import access_mode, can_hold
from spirula.wgsl.syntax import bindings
from spirula.wgsl.syntax.tree import Variable, find
from spirula.wgsl.types import Access, Space, StorageTexture


def initial_value(cx: Checker, node: Variable) -> Value:
    """The initializer as the declared type, or zero if there is none. Only `const` is abstract."""
    type_ = None if node.type is None else type_of(cx, node.type)
    if node.initializer is None:
        return POISONED if type_ is None or type_ is POISON else zero(type_)
    value = value_of(cx, node.initializer)
    if type_ is None:
        return value if node.binding.kind == bindings.CONST else concrete(cx, value, node.at)
    if converts(cx, value.type, type_):
        return materialize(cx, value, type_, node.initializer.at)
    expect(cx, value, type_, node.at, f"the initializer of '{node.name}'")
    return POISONED


def declare_const(cx: Checker, node: Variable) -> Value:
    value = initial_value(cx, node)
    if isinstance(value, Constant) or value is POISONED or node.initializer is None:
        return value
    text = f"the initializer of '{node.name}' must be a constant expression"
    return cx.fail(node.initializer.at, text)


def declare_let(cx: Checker, node: Variable) -> Value:
    value = initial_value(cx, node)
    if cx.is_debuggable and types.is_constructible(value.type):
        _stored(cx, node, value)
    return value if value.known == AT_RUN_TIME else at_run_time(cx, value)


def declare_local(cx: Checker, node: Variable) -> Value:
    if node.template is not None and _space_and_mode(cx, node)[0] is not types.FUNCTION:
        return cx.fail(node.at, "a variable in a function must be in the 'function' address space")
    value = initial_value(cx, node)
    type_ = value.type
    if type_ is POISON or not can_hold(cx, types.FUNCTION, types.READ_WRITE, type_, node.at):
        return POISONED
    return _stored(cx, node, value)


def _stored(cx: Checker, node: Variable, value: Value) -> Value:
    build = cx.build
    build.at = node.at
    place = at_local(build, build.local(node.name, value.type))
    place.store(build, value)
    return place


def _space_and_mode(cx: Checker, node: Variable) -> tuple[Space | None, i64]:
    """No space, if the template list is at fault."""
    if node.template is None:
        return types.HANDLE, types.READ
    args = [template_argument(cx, argument) for argument in node.template]
    space, access = args[0], args[1] if len(args) > 1 else None
    if (
        isinstance(space, Space)
        and len(args) <= 2
        and (access is None or isinstance(access, Access))
    ):
        return space, access_mode(cx, space, access, node.at)
    if POISONED not in args:
        cx.report.error(node.at, "wrong template list: expected 'var<address space, access>'")
    return None, types.READ


def declare_global(cx: Checker, node: Variable) -> Value:
    space, mode = _space_and_mode(cx, node)
    value = initial_value(cx, node)
    type_ = value.type
    if space is None or type_.traits & HAS_POISON or not _suits(cx, node, space, mode, type_):
        return POISONED
    name = node.name
    block = type_
    if space.is_shared_with_host and not isinstance(type_, Struct):
        block = Struct(f"{name}_block", [Member("inner", type_, node.at)], node.at)
    variable = cx.module.add_global(name, block, space.storage, node.at)
    if space.is_shared_with_host:
        variable.layout = cx.module.layouts(WGSL_LAYOUT).of(block)
    if space is types.STORAGE or isinstance(type_, StorageTexture):
        access = type_.mode if isinstance(type_, StorageTexture) else mode
        variable.annotations.qualifiers |= _memory_qualifier(access)
    _bind(cx, node, variable, space)
    _initialize(cx, node, variable, value)
    place = at_pointer(variable, READ_ONLY if mode == types.READ else 0)
    return place if block is type_ else member(cx.build, place, 0)


def _suits(cx: Checker, node: Variable, space: Space, mode: i64, type_: Type) -> bool:
    is_handle = type_.traits & HAS_OPAQUE != 0
    if space is types.FUNCTION:
        cx.report.error(
            node.at, "a module-scope variable cannot be in the 'function' address space"
        )
    elif is_handle and space is not types.HANDLE:
        cx.mismatch(node.at, "a variable of {} takes no address space", type_)
    elif space is types.HANDLE and not is_handle:
        cx.report.error(node.at, "this variable needs an address space, as in 'var<private>'")
    else:
        return is_handle or can_hold(cx, space, mode, type_, node.at)
    return False


def _memory_qualifier(mode: i64) -> i64:
    if mode == types.READ_WRITE:
        return COHERENT
    return READ_ONLY if mode == types.READ else WRITE_ONLY


def _bind(cx: Checker, node: Variable, variable: Global, space: Space) -> None:
    attributes, type_ = node.attributes, variable.type.element
    variable.set = number(cx, attributes, "group")
    variable.binding = number(cx, attributes, "binding")
    if space is types.HANDLE or space is types.UNIFORM or space is types.STORAGE:
        if UNSET in (variable.set, variable.binding):
            cx.report.error(node.at, f"'{variable.name}' needs '@group' and '@binding'")
    elif variable.set != UNSET or variable.binding != UNSET:
        cx.report.error(node.at, f"a '{space.name}' variable takes no '@group' or '@binding'")
    index = "input_attachment_index"
    is_attachment = isinstance(type_, Image) and type_.dim == codes.DIM_SUBPASS_DATA
    if (given := find(attributes, index)) is not None:
        cx.require(extensions.INPUT_ATTACHMENTS, given.at, f"@{index}")
        variable.attachment_index = number(cx, attributes, index)
        if not is_attachment:
            cx.report.error(given.at, f"'@{index}' is only for an input attachment")
    elif is_attachment:
        cx.report.error(node.at, f"'{variable.name}' needs '@{index}'")


def _initialize(cx: Checker, node: Variable, variable: Global, value: Value) -> None:
    if variable.storage != codes.STORAGE_PRIVATE:
        if node.initializer is not None:
            cx.report.error(node.at, "at module scope only a 'private' variable has an initializer")
    elif isinstance(value, Constant):
        variable.initializer = value
    elif value.known != AT_RUN_TIME:
        cx.late_initializers[variable] = value
    elif node.initializer is not None:
        text = f"the initializer of '{variable.name}' must be a constant or an override expression"
        cx.report.error(node.initializer.at, text)
