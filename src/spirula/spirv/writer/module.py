"""Writes a whole module: its entry points, and everything that they reach."""

from __future__ import annotations

from mypy_extensions import i64

from spirula.ir import codes
from spirula.ir.module import EntryPoint, Module
from spirula.ir.specialization import default_of
from spirula.ir.traversal import Reach
from spirula.ir.types import HAS_8_BIT, U32, Image, vector, without_arrays
from spirula.ir.values import Constant, Global
from spirula.options import stages
from spirula.options.record import Options
from spirula.source import limits
from spirula.source.report import Report
from spirula.spirv.writer import requirements
from spirula.spirv.writer.debug import write_sources
from spirula.spirv.writer.declarations import Declarations
from spirula.spirv.writer.functions import FunctionWriter
from spirula.spirv.writer.sections import Sections
from spirula.spirv.writer.words import begin, put, put_text, text_words, write


def write_module(module: Module, options: Options, report: Report) -> bytes:
    """What cannot be written for the target is an error in `report`."""
    out = Sections(module, options, report)
    declared = Declarations(out)
    writer = _function_writer(declared)
    _choose_buffer_storage(declared)
    for entry in module.entry_points:
        out.at = entry.function.at
        needed = requirements.MODEL_OF_STAGE[entry.stage][1]
        # NVIDIA's older extension has the same stages, for a shader that is written to it.
        if (
            needed != codes.CAPABILITY_RAY_TRACING_KHR
            or codes.CAPABILITY_RAY_TRACING_NV not in module.capabilities
        ):
            out.require(needed)
    for capability in module.capabilities:
        out.require(capability)
    for extension in module.extensions:
        out.require_extension(extension)
    if module.vulkan_memory_model:
        out.require(codes.CAPABILITY_VULKAN_MEMORY_MODEL)
    write_sources(out)
    for constant in module.spec_constants:
        declared.constant(constant)
    _declare_kept(declared)
    # Writing uses the code up.
    shared = module.entry_points if len(module.entry_points) > 1 else []
    used = [{*entry.interface, *Reach([entry.function]).globals} for entry in shared]
    for entry in module.entry_points:
        out.stage = entry.stage
        for variable in entry.interface:
            declared.constant(variable)
        writer.function_id(entry.function)
        writer.write_pending()
    if options.keep_uncalled:
        for function in module.functions:
            writer.function_id(function)
        writer.write_pending()
    for position, entry in enumerate(module.entry_points):
        _entry_point(declared, entry, used[position] if used else None)
    for entry in module.entry_points:
        _modes(declared, entry)
    writer.end_module()
    declared.justify_small_types()
    return out.assemble()


def _function_writer(declared: Declarations) -> FunctionWriter:
    if declared.out.options.debug != "full":
        return FunctionWriter(declared)
    from spirula.spirv.writer.debug_functions import DebuggingWriter

    return DebuggingWriter(declared)


def _choose_buffer_storage(declared: Declarations) -> None:
    out = declared.out
    if out.version >= 13:
        return
    for variable in out.module.globals:
        # Only the newer class has 8-bit access.
        if (
            variable.storage == codes.STORAGE_STORAGE_BUFFER
            and variable.type.element.traits & HAS_8_BIT
        ):
            out.require_extension("SPV_KHR_storage_buffer_storage_class")
            return
    declared.buffer_storage = codes.STORAGE_UNIFORM


def _declare_kept(declared: Declarations) -> None:
    module = declared.out.module
    has_fragment_stage = stages.FRAGMENT in [entry.stage for entry in module.entry_points]
    for variable in module.globals:
        if variable.keep and (has_fragment_stage or not _is_subpass_input(variable)):
            declared.constant(variable)


def _is_subpass_input(variable: Global) -> bool:
    inner = without_arrays(variable.type.element)
    return isinstance(inner, Image) and inner.dim == codes.DIM_SUBPASS_DATA


def _entry_point(declared: Declarations, entry: EntryPoint, own: set[Global] | None) -> None:
    """With no `own` variables it has all that are declared."""
    out = declared.out
    variables = declared.variables
    if own is not None:
        variables = [variable for variable in variables if variable in own]
    if out.version < 14:
        variables = [
            variable
            for variable in variables
            if variable.storage == codes.STORAGE_INPUT or variable.storage == codes.STORAGE_OUTPUT
        ]
    name = entry.name.encode()
    size: i64 = 2 + text_words(name) + len(variables)
    out.at = entry.function.at
    out.check_count(
        size + 1, limits.INSTRUCTION_WORDS, "words in an entry point's name and interface"
    )
    stream = out.entry_points
    begin(stream, codes.OP_ENTRY_POINT, size)
    put(stream, requirements.MODEL_OF_STAGE[entry.stage][0])
    put(stream, entry.function.id)
    put_text(stream, name)
    for variable in variables:
        put(stream, i64(variable.id))


def _modes(declared: Declarations, entry: EntryPoint) -> None:
    out = declared.out
    function: int = entry.function.id
    if entry.stage == stages.FRAGMENT and codes.MODE_ORIGIN_UPPER_LEFT not in entry.modes:
        write(out.entry_points, codes.OP_EXECUTION_MODE, [function, codes.MODE_ORIGIN_UPPER_LEFT])
    if entry.workgroup_size:
        _workgroup_size(declared, entry)
    if out.options.maximal_reconvergence:
        entry.modes[codes.MODE_MAXIMALLY_RECONVERGES_KHR] = []
    for mode, operands in entry.modes.items():
        write(out.entry_points, codes.OP_EXECUTION_MODE, [function, mode, *operands])
        out.require(requirements.CAPABILITY_OF_MODE.get(mode, 0))
        if mode in requirements.EXTENSION_OF_MODE:
            out.require_extension(requirements.EXTENSION_OF_MODE[mode])


def _workgroup_size(declared: Declarations, entry: EntryPoint) -> None:
    out = declared.out
    function: int = entry.function.id
    sizes = entry.workgroup_size
    numbers = [size.integer for size in sizes if isinstance(size, Constant)]
    if len(numbers) < len(sizes):
        ids: list[int] = [declared.constant(size) for size in sizes]
        # Vulkan has `LocalSizeId` since 1.3. Before, one constant sets the size for the module.
        if out.version >= 16:
            write(
                out.entry_points,
                codes.OP_EXECUTION_MODE_ID,
                [function, codes.MODE_LOCAL_SIZE_ID, *ids],
            )
            return
        head: list[int] = [declared.logical(vector(U32, 3)), out.new_id()]
        write(out.declarations, codes.OP_SPEC_CONSTANT_COMPOSITE, head + ids)
        out.decorate(head[1], codes.DECORATION_BUILTIN, codes.BUILTIN_WORKGROUP_SIZE)
        defaults = [default_of(size) for size in sizes]
        numbers = [1 if default is None else max(default.integer, 1) for default in defaults]
    if numbers[0] * numbers[1] * numbers[2] >> 32:
        out.report.error(entry.function.at, "a workgroup must have fewer than 2^32 invocations")
    write(out.entry_points, codes.OP_EXECUTION_MODE, [function, codes.MODE_LOCAL_SIZE, *numbers])
