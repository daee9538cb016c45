"""The types that only WGSL tells apart, and the classes into which it sorts all types."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.ir import codes
from spirula.ir.types import (
    F32,
    HAS_ATOMIC,
    HAS_OPAQUE,
    HAS_POINTER,
    HAS_RUNTIME_ARRAY,
    HAS_SPECIALIZED_LENGTH,
    I32,
    NOTHING,
    U32,
    Image,
    Member,
    Struct,
    Type,
)

READ: Final[i64] = 1
WRITE: Final[i64] = 2
READ_WRITE: Final[i64] = READ | WRITE

NOT_PLAIN: Final[i64] = HAS_OPAQUE | HAS_POINTER
NOT_FIXED: Final[i64] = HAS_RUNTIME_ARRAY | HAS_SPECIALIZED_LENGTH
NOT_CONSTRUCTIBLE: Final[i64] = NOT_PLAIN | NOT_FIXED | HAS_ATOMIC


class Enumerant:
    name: str


@final
class Access(Enumerant):
    def __init__(self, name: str, mode: i64) -> None:
        self.name = name
        self.mode = mode


@final
class Space(Enumerant):
    """An address space. `mode` is its default access."""

    def __init__(self, name: str, storage: i64, mode: i64, is_shared_with_host: bool) -> None:
        self.name = name
        self.storage = storage
        self.mode = mode
        self.is_shared_with_host = is_shared_with_host


@final
class TexelFormat(Enumerant):
    def __init__(self, name: str, code: i64) -> None:
        self.name = name
        self.code = code
        self.scalar = U32 if name.endswith("uint") else I32 if name.endswith("sint") else F32
        self.is_reversed = name.startswith("bgra")
        """SPIR-V has no such format, so it is `rgba8unorm` with red and blue exchanged."""


ACCESSES: Final = [Access("read", READ), Access("write", WRITE), Access("read_write", READ_WRITE)]

FUNCTION: Final = Space("function", codes.STORAGE_FUNCTION, READ_WRITE, False)
PRIVATE: Final = Space("private", codes.STORAGE_PRIVATE, READ_WRITE, False)
WORKGROUP: Final = Space("workgroup", codes.STORAGE_WORKGROUP, READ_WRITE, False)
UNIFORM: Final = Space("uniform", codes.STORAGE_UNIFORM, READ, True)
STORAGE: Final = Space("storage", codes.STORAGE_STORAGE_BUFFER, READ, True)
IMMEDIATE: Final = Space("immediate", codes.STORAGE_PUSH_CONSTANT, READ, True)
HANDLE: Final = Space("handle", codes.STORAGE_UNIFORM_CONSTANT, READ, False)

SPACE_OF_STORAGE: Final[dict[int, Space]] = {
    space.storage: space
    for space in (FUNCTION, PRIVATE, WORKGROUP, UNIFORM, STORAGE, IMMEDIATE, HANDLE)
}


@final
class PointerType(Type):
    """`ptr<space, element, access>`. It never reaches the IR, whose pointers have no access."""

    def __init__(self, space: Space, element: Type, mode: i64) -> None:
        self.space = space
        self.mode = mode
        super().__init__(NOTHING, "ptr", element, 1, HAS_POINTER)


@final
class StorageTexture(Image):
    def __init__(self, name: str, dim: i64, arrayed: bool, texel: TexelFormat, mode: i64) -> None:
        self.texel = texel
        self.mode = mode
        super().__init__(dim, texel.scalar, arrayed, False, True, False, texel.code)
        self.name = f"{name}<{texel.name}, {ACCESSES[mode - 1].name}>"


EXTERNAL_TEXTURE: Final = Image(codes.DIM_2D, F32, False, False, False, False, codes.FORMAT_UNKNOWN)
"""One plane of RGBA: a `texture_2d<f32>` to SPIR-V, but a type of its own to WGSL."""


@final
class ResultStruct(Struct):
    """What `frexp`, `modf` or `atomicCompareExchangeWeak` gives. Source cannot name it."""

    def __init__(self, function: str, members: list[Member]) -> None:
        self.function = function
        super().__init__(f"__{function}_result<{members[0].type.name}>", members)


def is_constructible(type_: Type) -> bool:
    return type_.traits & NOT_CONSTRUCTIBLE == 0
