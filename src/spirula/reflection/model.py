"""What reflection tells about a module."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from spirula.reflection.datatypes import (
    Array,
    DataType,
    Member,
    Opaque,
    Struct,
    alignment,
    open_tail,
)
from spirula.source.diagnostics import Diagnostic
from spirula.source.spelling import suggestion

if TYPE_CHECKING:
    from collections.abc import Iterable
    from types import ModuleType

    import numpy as np

PUSH_CONSTANT = "push_constant"


@dataclass(frozen=True)
class Variable:
    """An input or an output of a stage. A block's members are listed one by one."""

    name: str
    type: DataType
    """Without the outer array of a per-vertex variable."""
    location: int | None = None
    component: int = 0
    index: int = 0
    """Which source of dual-source blending."""
    builtin: str | None = None
    """SPIR-V's name, such as `Position`."""
    semantic: str | None = None
    patch: bool = False
    declaration: Diagnostic | None = field(default=None, compare=False, repr=False)
    """A note that points at it, where the source is known."""

    @property
    def type_name(self) -> str:
        return self.type.name


@dataclass(frozen=True)
class EntryPoint:
    name: str
    stage: str
    inputs: tuple[Variable, ...]
    outputs: tuple[Variable, ...]
    workgroup_size: tuple[int, ...] | None = None
    workgroup_size_ids: tuple[int | None, ...] | None = None
    """For each dimension, the id of the specialization constant that sets it."""


@dataclass(frozen=True)
class SpecializationConstant:
    name: str
    id: int
    type: DataType
    default: bool | int | float | None
    """None where the pipeline must give a value."""

    @property
    def required(self) -> bool:
        return self.default is None

    @property
    def type_name(self) -> str:
        return self.type.name


@dataclass(frozen=True)
class Resource:
    """One descriptor binding, or the push constants."""

    name: str
    block_name: str | None
    kind: str
    """Vulkan's descriptor type, such as `uniform_buffer`; or `push_constant`."""
    set: int | None
    binding: int | None
    count: int | None
    """How many descriptors. None for an array of no fixed length."""
    type: DataType
    """Of one descriptor: a buffer's contents, or an `Opaque`."""
    stages: tuple[str, ...]
    """Of the entry points that use it."""
    readable: bool = True
    writable: bool = False
    image_format: str | None = None
    input_attachment_index: int | None = None
    declaration: Diagnostic | None = field(default=None, compare=False, repr=False)
    bytes_read: int = field(default=0, repr=False)
    """It passes `type`'s end where the module reads a narrow WGSL uniform in whole vectors."""

    @property
    def type_name(self) -> str:
        return self.type.name

    @property
    def size(self) -> int:
        """A buffer's bytes, up to where a runtime-sized array starts. 0 for other resources."""
        if open_tail(self.type):
            return self.type.size
        unit = 4 if self.kind == PUSH_CONSTANT else alignment(self.type)
        return -(-max(self.type.size, self.bytes_read) // unit) * unit

    @property
    def dtype(self) -> np.dtype[Any]:
        """A NumPy dtype with the buffer's offsets. A runtime-sized array has length 0."""
        return self.dtype_for(None)

    def dtype_for(self, length: int | None) -> np.dtype[Any]:
        """The dtype of the buffer when the array at its end has `length` elements."""
        dtype: np.dtype[Any] = self._buffers().dtype(self, length)
        return dtype

    def pack(self, values: object) -> bytes:
        """The buffer's bytes, from dicts, sequences and arrays that mirror the shader's type.

        Raises ValueError, with the path of the value at fault.
        """
        data: bytes = self._buffers().pack(self, values)
        return data

    def unpack(self, data: bytes | bytearray | memoryview) -> Any:
        """The values in the buffer's bytes: dicts for structs, NumPy arrays for numbers."""
        return self._buffers().unpack(self, data)

    def _buffers(self) -> ModuleType:
        if isinstance(self.type, Opaque):
            raise TypeError(f"'{self.name}' is a {self.type_name}, not a buffer")
        try:
            from spirula.reflection import buffers
        except ModuleNotFoundError as error:
            raise ImportError("packing buffers needs NumPy: install the 'numpy' extra") from error
        return buffers

    @property
    def members(self) -> tuple[Member, ...]:
        """The members of a buffer's struct, or of the struct that it is an array of."""
        type_ = self.type.element if isinstance(self.type, Array) else self.type
        return type_.members if isinstance(type_, Struct) else ()


@dataclass(frozen=True)
class Reflection:
    entry_points: tuple[EntryPoint, ...]
    resources: tuple[Resource, ...]
    """In the order of their sets and bindings."""
    push_constants: tuple[Resource, ...]
    specialization_constants: tuple[SpecializationConstant, ...]
    language: str | None = None
    """Of the source, where the module tells it."""

    def resource(self, name: str) -> Resource:
        """A resource or the push constants, by the variable's name or else the block's."""
        everything = self.resources + self.push_constants
        matches = [each for each in everything if each.name == name] or [
            each for each in everything if each.block_name == name
        ]
        if matches:
            return matches[0]
        known = [label for each in everything for label in (each.name, each.block_name) if label]
        raise _unknown("resource", name, known)

    def entry_point(self, name: str | None = None) -> EntryPoint:
        """The entry point of that name, or the only one."""
        names = [each.name for each in self.entry_points]
        if name is None and len(names) == 1:
            return self.entry_points[0]
        if name not in names:
            raise _unknown("entry point", name or "", names)
        return self.entry_points[names.index(name)]


def _unknown(what: str, name: str, known: Iterable[str]) -> KeyError:
    known = list(dict.fromkeys(known))
    hint = suggestion(name, known) or f"; the module has {', '.join(known) or 'none'}"
    return KeyError(f"no {what} named '{name}'{hint}")
