"""Checks a whole module, and builds the entry points that were asked for."""

from __future__ import annotations

from typing import Final, final

from spirula.front.bindings import Resource, bind_in_order
from spirula.ir import codes
from spirula.ir.annotations import UNSET
from spirula.ir.module import Module
from spirula.ir.types import HANDLE
from spirula.ir.values import Constant, Global
from spirula.options.record import Options
from spirula.source.files import NOWHERE
from spirula.source.report import Report
from spirula.wgsl import extensions
from spirula.wgsl.check import variables
from spirula.wgsl.check.context import Checker
from spirula.wgsl.check.entities import Routine, Signature
from spirula.wgsl.check.expressions import type_of
from spirula.wgsl.check.functions import declare_function
from spirula.wgsl.check.overrides import Overrides
from spirula.wgsl.check.statements import check_assertion
from spirula.wgsl.check.structs import declare_struct
from spirula.wgsl.check.usage import Usage
from spirula.wgsl.check.wrappers import add_entry_point
from spirula.wgsl.syntax import bindings
from spirula.wgsl.syntax.bindings import Binding
from spirula.wgsl.syntax.tree import Alias, Declaration, Function, Struct, Unit, Variable
from spirula.wgsl.types import StorageTexture

_OWN_SIZE_SPIRV: Final = 16
"""Before this version, a workgroup size that can be specialized is the whole module's."""


@final
class _Shader:
    def __init__(self, cx: Checker, entry: Binding, routine: Routine, signature: Signature) -> None:
        self.routine = routine
        self.signature = signature
        self.usage = Usage(cx, entry, signature.stage)


def check_module(unit: Unit, enabled: list[str], options: Options, report: Report) -> Module:
    cx = Checker(options, report, enabled)
    overrides = Overrides()
    shaders = _walk(cx, unit.declarations, overrides)
    for assertion in unit.assertions:
        check_assertion(cx, assertion)
    if cx.in_doubt and not report.error_count and extensions.NO_UNIFORMITY_ANALYSIS not in enabled:
        from spirula.wgsl.uniformity.analysis import check_uniformity

        check_uniformity(unit, cx.in_doubt, report)
    if not report.error_count and (overrides.declared or options.overrides):
        overrides.settle(cx)
    if not report.error_count:
        shaders = _chosen(cx, shaders)
    if not report.error_count and overrides.declared:
        used = {binding for shader in shaders for binding in shader.usage.bindings}
        if overrides.need_second_walk(cx):
            cx = Checker(options, report, enabled, has_overrides=True)
            declarations = [node for node in unit.declarations if node.binding in used]
            shaders = _walk(cx, declarations, overrides)
        cx.module.spec_constants = overrides.left_among(used)
    if not report.error_count:
        _finish(cx, shaders)
    return cx.module


def _walk(cx: Checker, declarations: list[Declaration], overrides: Overrides) -> list[_Shader]:
    """Checks the declarations, and gives the entry points among them if all is well."""
    for node in declarations:
        cx.report.progress = node.at
        node.binding.entity = _declare(cx, node, overrides)
        cx.declared.append(node.binding)
    shaders: list[_Shader] = []
    if not cx.report.error_count:
        for binding in cx.declared:
            routine = binding.entity
            if isinstance(routine, Routine) and routine.signature is not None:
                shaders.append(_Shader(cx, binding, routine, routine.signature))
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
                cx.report.fatal(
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
