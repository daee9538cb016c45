"""Checks a whole module, and builds the entry points that were asked for."""

from __future__ import annotations

from typing import Final

from spirula.front.bindings import Resource, bind_in_order
from spirula.ir import codes
from spirula.ir.annotations import UNSET
from spirula.ir.module import Module
from spirula.ir.types import HANDLE
from spirula.ir.values import Constant, Global
from spirula.options.record import Options
from spirula.source.files import NOWHERE
from spirula.source.report import Report
from spirula.source.symbols import SymbolTable
from spirula.wgsl import extensions
from spirula.wgsl.builtins.table import NEEDING_UNIFORMITY
from spirula.wgsl.check import variables
from spirula.wgsl.check.context import Checker
from spirula.wgsl.check.entities import Routine
from spirula.wgsl.check.expressions import type_of
from spirula.wgsl.check.functions import declare_function
from spirula.wgsl.check.overrides import Overrides
from spirula.wgsl.check.prologue import add_entry_point
from spirula.wgsl.check.statements import check_assertion
from spirula.wgsl.check.structs import declare_struct
from spirula.wgsl.check.usage import Usage
from spirula.wgsl.syntax import bindings
from spirula.wgsl.syntax.parser import Parser
from spirula.wgsl.syntax.tokens import OVERRIDE
from spirula.wgsl.syntax.tree import Alias, Declaration, Function, Struct, Unit, Variable
from spirula.wgsl.types import StorageTexture

_OWN_SIZE_SPIRV: Final = 16
"""Before this version, a workgroup size that can be specialized is the whole module's."""


def check_module(parser: Parser, symbols: SymbolTable, options: Options, report: Report) -> Module:
    unit = parser.unit
    declarations = parser.next_declarations()
    errors = report.error_count
    enabled = extensions.enabled_by(unit.directives, report)
    is_supported = report.error_count == errors
    cx = Checker(parser, options, report, enabled)
    cx.uses_up_tree = parser.is_long() and _is_walked_once(symbols)
    overrides = Overrides()
    while declarations:
        if is_supported and not parser.has_failed:
            _walk(cx, declarations, overrides)
        if not cx.uses_up_tree:
            unit.declarations += declarations
        declarations = parser.next_declarations()
    if parser.has_failed or not is_supported:
        return cx.module
    usages = _usages(cx, unit)
    for assertion in unit.assertions:
        check_assertion(cx, assertion)
    if cx.in_doubt and not report.error_count and extensions.NO_UNIFORMITY_ANALYSIS not in enabled:
        from spirula.wgsl.uniformity.analysis import check_uniformity

        check_uniformity(unit, cx.in_doubt, report)
    if not report.error_count and (overrides.declared or options.overrides):
        overrides.settle(cx)
    if not report.error_count:
        _check_choice(cx, list(usages))
    if not report.error_count and overrides.declared:
        used = {binding for routine in cx.interfaces for binding in usages[routine].bindings}
        if overrides.need_second_walk(cx):
            cx = Checker(parser, options, report, enabled, has_overrides=True)
            declarations = [node for node in unit.declarations if node.binding in used]
            _walk(cx, declarations, overrides)
            usages = _usages(cx, unit)
        cx.module.spec_constants = overrides.left_among(used)
    if not report.error_count:
        for routine, interface in cx.interfaces.items():
            add_entry_point(cx, interface, usages[routine])
        _check_workgroup_sizes(cx)
        _apply_binding_options(cx)
    return cx.module


def _is_walked_once(symbols: SymbolTable) -> bool:
    """Whether neither overrides nor the uniformity analysis can need the tree again."""
    for symbol in symbols.symbols:
        if symbol.is_known and (symbol.kind == OVERRIDE or symbol.name in NEEDING_UNIFORMITY):
            return False
    return True


def _walk(cx: Checker, declarations: list[Declaration], overrides: Overrides) -> None:
    cx.declared += [node.binding for node in declarations]
    for node in declarations:
        cx.report.progress = node.at
        node.binding.entity = _declare(cx, node, overrides)


def _usages(cx: Checker, unit: Unit) -> dict[Routine, Usage]:
    """If all is well, what each entry point uses."""
    usages: dict[Routine, Usage] = {}
    if not cx.report.error_count:
        for binding in cx.declared:
            routine = binding.entity
            if isinstance(routine, Routine) and routine.signature is not None:
                usages[routine] = Usage(cx, unit, binding, routine.signature.stage)
    return usages


def _declare(cx: Checker, node: Declaration, overrides: Overrides) -> object:
    if isinstance(node, Function):
        return declare_function(cx, node)
    if isinstance(node, Struct):
        return declare_struct(cx, node)
    if isinstance(node, Alias):
        return type_of(cx, node.type)
    assert isinstance(node, Variable)
    if node.binding.kind == bindings.VAR:
        return variables.declare_global(cx, node)
    if node.binding.kind == bindings.CONST:
        return variables.declare_const(cx, node)
    return overrides.replace(cx, node) if cx.has_overrides else overrides.declare(cx, node)


def _check_choice(cx: Checker, entry_points: list[Routine]) -> None:
    name, stage = cx.options.entry_point, cx.options.stage
    if not cx.interfaces and (name is not None or stage is not None):
        wanted = " ".join(filter(None, [stage, "entry point", name and f"'{name}'"]))
        others = [
            f"'{routine.function.name}' ({routine.signature.stage})"
            for routine in entry_points
            if routine.signature is not None
        ]
        text = f"there is no {wanted}; the module has {', '.join(others) or 'none'}"
        cx.report.error(NOWHERE, text)
    elif len(cx.interfaces) > 1 and cx.options.output_entry_point:
        cx.report.error(NOWHERE, "to rename an entry point, say which one")


def _check_workgroup_sizes(cx: Checker) -> None:
    kernels = [entry for entry in cx.module.entry_points if entry.workgroup_size]
    if len(kernels) == 1 or cx.options.target.spirv >= _OWN_SIZE_SPIRV:
        return
    for entry in kernels:
        if not all([isinstance(size, Constant) for size in entry.workgroup_size]):
            cx.report.fatal(
                entry.function.at,
                "before Vulkan 1.3, a workgroup size can be specialized only in a module with "
                "one compute shader: choose an entry point, or give the size with 'overrides='",
            )


def _apply_binding_options(cx: Checker) -> None:
    if cx.options.preserve_bindings or cx.options.binding_shifts:
        resources = [each for each in cx.module.globals if each.binding != UNSET]
        for variable in resources:
            variable.keep = variable.keep or bool(cx.options.preserve_bindings)
        bind_in_order(cx.module, [Resource(v, _shift_class(v)) for v in resources], cx.options)


def _shift_class(variable: Global) -> str:
    if variable.storage != codes.STORAGE_UNIFORM_CONSTANT:
        return "b" if variable.storage == codes.STORAGE_UNIFORM else "ssbo"
    type_ = variable.type.element
    return "s" if type_.kind == HANDLE else "image" if isinstance(type_, StorageTexture) else "t"
