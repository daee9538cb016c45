"""The one options record, which the Python API, every command line and project builds fill."""

from collections.abc import Callable
from typing import Any, Final, TypeAlias, final

from spirula.options.targets import Target, target_for
from spirula.options.values import ALL_SETS, normalise

# Called with the name in `#include`, the including file, and whether the name was in <>.
# It answers with the path and the text of the file, or with None if there is no such file.
IncludeCallback: TypeAlias = Callable[[str, str, bool], tuple[str, str | bytes] | None]
# Called with each path at which an included file may be. It answers with None if it is not there.
FileReader: TypeAlias = Callable[[str], bytes | None]

_EMPTY_LIST: Final[list[str]] = []
_EMPTY_TABLE: Final[dict[str, Any]] = {}


@final
class Options:
    """Everything that a compile can be told. Each attribute but `target` is also a keyword.

    A record is never changed once it is made: `replace` gives a changed copy.
    """

    # What to compile.
    language: str | None = None
    stage: str | None = None
    entry_point: str | None = None  # The function in the source.
    output_entry_point: str | None = None  # Its name in the module, where that differs.
    dialect: str = "native"  # Whose conventions apply: or glslang, glslc, dxc, tint.

    # The preprocessor.
    defines: dict[str, str] = _EMPTY_TABLE
    undefines: list[str] = _EMPTY_LIST
    preamble: str = ""  # Text that is read right after `#version`.
    include_dirs: list[str] = _EMPTY_LIST
    include_callback: IncludeCallback | None = None  # When given, no file is opened.
    file_reader: FileReader | None = None  # Stands in for the file system in the usual search.

    # What to write.
    target_env: str = "vulkan1.1"
    spirv_version: str | None = None  # "1.0" to "1.6"; None is the environment's newest.
    target: Target  # The two above, as numbers.
    allowed_extensions: list[str] | None = None  # SPIR-V extensions; "KHR" is all of Khronos's.
    optimize: bool = False
    preserve_bindings: bool | None = None  # Keep unused resources; None: unless optimizing.
    preserve_interface: bool | None = None  # The same for stage inputs and outputs.
    keep_uncalled: bool = False  # Keep functions that no entry point calls.
    debug: str = "names"  # Or none, lines, full (NonSemantic.Shader.DebugInfo.100).
    debug_source: bool = False  # Embed the source text.
    warnings: str = "report"  # Or ignore, error.
    disabled_warnings: list[str] = _EMPTY_LIST  # By code.

    # Bindings and locations.
    auto_bindings: bool = False
    auto_locations: bool = False
    binding_shifts: dict[str, dict[int, int]] = _EMPTY_TABLE  # Read through `binding_shift`.
    auto_shift_bindings: bool = False  # Shift HLSL resources that have no register, too.
    default_set: int = 0  # The descriptor set of resources that name none.
    register_bindings: dict[str, tuple[int, int]] = _EMPTY_TABLE  # Read through `register_binding`.
    globals_binding: tuple[int, int] | None = None  # The set and binding of `$Globals`.
    resource_heap_binding: tuple[int, int] | None = None  # Of `ResourceDescriptorHeap`.
    sampler_heap_binding: tuple[int, int] | None = None  # Of `SamplerDescriptorHeap`.
    counter_heap_binding: tuple[int, int] | None = None  # Of the resource heap's counters.
    flatten_resource_arrays: bool = False  # One binding for each element.
    hlsl_iomap: bool = False  # Shift GLSL's resources by HLSL's register classes.
    stage_io_order: str = "declaration"  # Or alphabetical: how HLSL's locations are numbered.

    # Layout.
    layout: str | None = None  # HLSL's rule: gl, dx or scalar. None is the dialect's own.
    hlsl_offsets: bool = False  # Pack GLSL's blocks by HLSL's rules.
    row_major: bool = False  # HLSL's default majorness.

    # Behaviour.
    invert_y: bool = False  # Negate the position's y on output.
    dx_position_w: bool = False  # A fragment's position holds w, not 1/w.
    nonzero_base_instance: bool = False  # SV_InstanceID does not count the base instance.
    nonzero_base_vertex: bool = False  # SV_VertexID does not count the base vertex.
    nan_clamp: bool = False  # min, max and clamp favour the operand that is not NaN.
    finite_math: bool = False  # No value is NaN or infinite.
    discard_terminates: bool = False  # `discard` ends the invocation, and does not demote it.
    maximal_reconvergence: bool = False
    storage_formats: bool = True  # False writes every HLSL storage image's format as Unknown.

    # GLSL.
    glsl_version: str | None = None  # Overrides `#version`: "450", "310 es".

    # HLSL.
    hlsl_version: int = 2021
    shader_model: int = 67  # 6.7
    enable_16bit_types: bool = False
    reflect_decorations: bool = False  # SPV_GOOGLE_hlsl_functionality1 and SPV_GOOGLE_user_type.
    legacy_buffer_matrix_order: bool = False  # Matrices in byte-address buffers are row-major.

    # WGSL.
    overrides: dict[str, bool | int | float] = (
        _EMPTY_TABLE  # By name, or by `@id` in decimal digits.
    )
    robustness: bool = True  # Keep every index in bounds.
    zero_workgroup_memory: bool = True

    def __init__(self, keywords: dict[str, object]) -> None:
        """Raises TypeError for an unknown keyword and ValueError for a value it cannot take."""
        self.keywords = keywords
        for name, value in keywords.items():
            if value is not None:
                setattr(self, name, normalise(name, value))
        self.target = target_for(self.target_env, self.spirv_version)
        if self.target.wgpu:  # It loads neither the GOOGLE extensions nor NonSemantic sets.
            self.reflect_decorations = False
            self.debug = "lines" if self.debug == "full" else self.debug

    def replace(self, **changes: object) -> "Options":
        return Options(self.keywords | changes)

    def binding_shift(self, resource_class: str, descriptor_set: int) -> int:
        """What to add to the bindings of one class of `values.RESOURCE_CLASSES` in one set."""
        by_set = self.binding_shifts.get(resource_class)
        if by_set is None:
            return 0
        return by_set.get(descriptor_set, by_set.get(ALL_SETS, 0))

    def register_binding(self, register: str, space: int) -> tuple[int, int] | None:
        """The set and binding that were asked for a register such as `t3`, if any."""
        bindings = self.register_bindings
        return bindings.get(f"{register},space{space}") or bindings.get(register)

    def __reduce__(self) -> tuple[object, ...]:
        return Options, (self.keywords,)

    def __repr__(self) -> str:
        given = ", ".join([f"{name}={value!r}" for name, value in self.keywords.items()])
        return f"Options({given})"
