"""Checks a whole module, and builds the entry points that were asked for."""

from __future__ import annotations

from typing import Final, final

from spirula.front.bindings import Resource, bind_in_order
from spirula.ir import codes
from spirula.ir.annotations import UNSET
from spirula.ir.module import Module
from spirula.ir.types import HANDLE
from spirula.ir.values import Constant, Global, SpecConstant
from spirula.options.record import Options
from spirula.source.files import NOWHERE
from spirula.source.report import Report
from spirula.wgsl import extensions
from spirula.wgsl.check import variables
from spirula.wgsl.check.context import Checker
from spirula.wgsl.check.entities import Routine, Signature
from spirula.wgsl.check.expressions import type_of
from spirula.wgsl.check.functions import declare_function
from spirula.wgsl.check.overrides import Overrides, replaces_all
from spirula.wgsl.check.statements import check_assertion
from spirula.wgsl.check.structs import declare_struct
from spirula.wgsl.check.usage import Usage
from spirula.wgsl.check.wrappers import add_entry_point
from spirula.wgsl.syntax import bindings
from spirula.wgsl.syntax.tree import Alias, Declaration, Function, Struct, Unit, Variable
from spirula.wgsl.types import StorageTexture

_OWN_SIZE_SPIRV: Final = 16
"""Before this version, a workgroup size that can be specialized is the whole module's."""


@final
class _Shader:
    def __init__(
        self, cx: Checker, node: Declaration, routine: Routine, signature: Signature
    ) -> None:
        self.routine = routine
        self.signature = signature
        self.usage = Usage(cx, node.binding, signature.stage)


def check_module(unit: Unit, options: Options, report: Report) -> Module:
    enabled = extensions.enabled_by(unit.directives, report)
    cx = Checker(options, report, enabled)
    if report.error_count:
        return cx.module
    overrides = Overrides()
    shaders = _walk(cx, unit.declarations, overrides)
    for assertion in unit.assertions:
        check_assertion(cx, assertion)
    if cx.in_doubt and not report.error_count and extensions.NO_UNIFORMITY_ANALYSIS not in enabled:
        from spirula.wgsl.uniformity.analysis import check_uniformity

        check_uniformity(unit, cx.in_doubt, report)
    if not report.error_count and (overrides.declared or options.overrides):
        overrides.settle(cx)
    if report.error_count:
        return cx.module
    shaders = _chosen(cx, shaders)
    if overrides.declared:
        used = {binding for shader in shaders for binding in shader.usage.bindings}
        if options.overrides or replaces_all(cx) or overrides.derived or cx.awaits_overrides:
            cx = Checker(options, report, enabled, has_overrides=True)
            shaders = _walk(
                cx, [node for node in unit.declarations if node.binding in used], overrides
            )
        for node in overrides.declared:
            constant = node.binding.entity
            if (
                node.binding in used
                and isinstance(constant, SpecConstant)
                and constant.at == node.at
            ):
                cx.module.spec_constants.append(constant)
    if not report.error_count:
        _finish(cx, shaders)
    return cx.module


def _walk(cx: Checker, declarations: list[Declaration], overrides: Overrides) -> list[_Shader]:
    shaders: list[_Shader] = []
    for node in declarations:
        cx.report.progress = node.at
        node.binding.entity = entity = _declare(cx, node, overrides)
        cx.declared.append(node.binding)
        if isinstance(entity, Routine) and entity.signature is not None:
            shaders.append(_Shader(cx, node, entity, entity.signature))
    return shaders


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


def _chosen(cx: Checker, shaders: list[_Shader]) -> list[_Shader]:
    name, stage = cx.options.entry_point, cx.options.stage
    chosen = [
        shader
        for shader in shaders
        if (name is None or name == shader.routine.function.name)
        and (stage is None or stage == shader.signature.stage)
    ]
    if not chosen and (name is not None or stage is not None):
        wanted = f"{stage + ' ' if stage else ''}entry point{f' {name!r}' if name else ''}"
        others = [f"'{each.routine.function.name}' ({each.signature.stage})" for each in shaders]
        cx.report.error(
            NOWHERE, f"there is no {wanted}; the module has {', '.join(others) or 'none'}"
        )
    elif len(chosen) > 1 and cx.options.output_entry_point:
        cx.report.error(NOWHERE, "to rename an entry point, say which one")
    return chosen


def _finish(cx: Checker, shaders: list[_Shader]) -> None:
    kernels = 0
    for shader in shaders:
        add_entry_point(cx, shader.routine, shader.signature, shader.usage)
        kernels += 1 if shader.signature.workgroup_size else 0
    if kernels > 1 and cx.options.target.spirv < _OWN_SIZE_SPIRV:
        for entry in cx.module.entry_points:
            if not all([isinstance(size, Constant) for size in entry.workgroup_size]):
                cx.report.error(
                    entry.function.at,
                    "before Vulkan 1.3, a workgroup size can be specialized only in a module with "
                    "one compute shader: choose an entry point, or give the size with 'overrides='",
                )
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
