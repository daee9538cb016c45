"""Loads and stores of what stays in memory.

a = *p; b = *p;         a = *p; b = a;
*p = a; b = *p;         *p = a; b = a;
*p = a; *p = b;         *p = b;
s = *p; b = s.member;   b = p->member;

What is known of a piece of memory holds until something may have written it. All buffers may be
one another, and so are one piece. Each other variable is a piece of its own.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i32, i64

from spirula.ir import codes, ops
from spirula.ir.annotations import ANY_COHERENT, NON_PRIVATE, VOLATILE
from spirula.ir.builder import storage_of
from spirula.ir.traversal import root_of
from spirula.ir.types import (
    ARRAY,
    HAS_SMALL,
    STRUCT,
    U32,
    VECTOR,
    VOID,
    Array,
    Reference,
    Struct,
    Type,
)
from spirula.ir.values import ABSENT, Constant, Global, Instruction, Local, Parameter, Value, zero
from spirula.passes.rewrite.composites import extract, trace
from spirula.passes.rewrite.emitter import Emitter, draft, draft_of, mix

_BUFFERS: Final = Value(VOID)
_CHANGING_BUILTINS: Final = (codes.BUILTIN_HELPER_INVOCATION, codes.BUILTIN_RAY_TMAX_KHR)
_SHARED: Final = VOLATILE | ANY_COHERENT | NON_PRIVATE


@final
class Memory:
    def __init__(self, emit: Emitter) -> None:
        self._emit = emit
        self._all_written: i32 = 0
        self._written: dict[Value, int] = {}
        """For each piece, the serial number when it last may have changed."""
        self._read: dict[Value, int] = {}
        self._stores: dict[Value, Instruction] = {}
        """By pointer, the stores of this block that only a load of their piece can have seen."""

    def forget(self) -> None:
        """Anything that can be written may have been read and written."""
        self._all_written = self._emit.next_serial()
        self.keep_stores()

    def keep_stores(self) -> None:
        if self._stores:
            self._stores.clear()

    def access(self, new: Instruction) -> Value:
        """One chain from the root. Its type follows from the base, which may be an argument."""
        base = new.first
        type_ = base.type.element
        for position in range(i64(1), new.arity):
            index = new.arg(position)
            if not isinstance(index, Constant):
                type_ = type_.element
            elif type_.kind == STRUCT:
                type_ = type_.part(index.integer)
            else:
                if is_out_of_range(type_, index):
                    new.set_arg(position, zero(U32))
                type_ = type_.element
        new.type = type_.pointer(storage_of(base))
        if isinstance(base, Instruction) and base.op is ops.ACCESS:
            new = draft_of(ops.ACCESS, new.type, base.args + new.args[1:], new.flags | base.flags)
        return self._emit.numbered(new)

    def load(self, pointer: Value, type_: Type, flags: i32 = 0) -> Value:
        emit = self._emit
        if _is_constant(pointer):
            return self._load_constant(pointer, type_, flags)
        hash_ = mix(0, pointer)
        known = emit.available.recall(hash_)
        if known is not None and known.first is pointer and self._still_holds(known):
            if known.op is ops.STORE:
                return known.second
            if known.op is ops.LOAD:
                return known
        piece = _piece_of(pointer)
        if piece is None:
            self.keep_stores()
        else:
            self._read[piece] = emit.serial
        load = emit.emit(draft(ops.LOAD, type_, pointer, ABSENT, 0, flags))
        emit.available.remember(hash_, load)
        return load

    def _load_constant(self, pointer: Value, type_: Type, flags: i32) -> Value:
        """The components of an input share one load of the vector."""
        emit = self._emit
        if isinstance(pointer, Instruction) and pointer.op is ops.ACCESS:
            base, index = pointer.first, pointer.arg(pointer.arity - 1)
            is_vector = base.type.element.kind == VECTOR and not type_.traits & HAS_SMALL
            if is_vector and isinstance(index, Constant):
                whole = emit.numbered(draft(ops.LOAD, base.type.element, base, ABSENT, 0, flags))
                return extract(emit, whole, index.integer, flags)
        return emit.numbered(draft(ops.LOAD, type_, pointer, ABSENT, 0, flags))

    def store(self, pointer: Value, value: Value) -> None:
        emit = self._emit
        piece = _piece_of(pointer)
        if piece is None:
            self.forget()
        else:
            self._written[piece] = emit.serial
        store = emit.emit(draft(ops.STORE, VOID, pointer, value))
        if piece is not None:
            emit.available.remember(mix(0, pointer), store)
            overwritten = self._stores.get(pointer)
            if overwritten is not None and overwritten.mark > self._read.get(piece, 0):
                overwritten.op = ops.COPY  # With no effect and no use, it goes as dead code.
            self._stores[pointer] = store

    def part_of(self, whole: Value, index: i64, flags: i32 = 0) -> Value:
        """A part of a value. One of a struct or array that is still in memory is loaded alone."""
        if whole.type.kind >= ARRAY:
            whole, index = trace(whole, index)
            if index < 0:
                return whole
            part = self.loaded_part(whole, Constant(U32, int(index)), flags)
            if part is not None:
                return part
        return extract(self._emit, whole, index, flags)

    def loaded_part(self, whole: Value, index: Value, flags: i32 = 0) -> Value | None:
        if not isinstance(whole, Instruction) or whole.op is not ops.LOAD:
            return None
        source = whole.first
        if not _is_constant(source) and not self._still_holds(whole):
            return None
        pointer = self.access(draft(ops.ACCESS, VOID, source, index))
        return self.load(pointer, pointer.type.element, flags)

    def _still_holds(self, access: Instruction) -> bool:
        """Whether memory still has what a load read, or a store wrote."""
        if access.mark <= self._all_written:
            return False
        piece = _piece_of(access.first)
        return piece is not None and access.mark > self._written.get(piece, 0)


def is_out_of_range(composite: Type, index: Constant) -> bool:
    """Unrolling can make such an index, on a path that is never taken."""
    is_open = isinstance(composite, Array) and (
        composite.count == 0 or composite.length is not None
    )
    return index.integer < 0 or (index.integer >= composite.count and not is_open)


def _is_constant(pointer: Value) -> bool:
    """Whether what it points at stays the same while the shader runs."""
    storage = storage_of(pointer)
    if storage == codes.STORAGE_INPUT:
        root = root_of(pointer)
        if not isinstance(root, Global) or root.annotations.qualifiers & VOLATILE:
            return False
        # Those of subgroups change when a ray-tracing shader calls another.
        builtin = root.annotations.builtin
        return builtin not in _CHANGING_BUILTINS and not _is_of_subgroup(builtin)
    return storage in (
        codes.STORAGE_UNIFORM,
        codes.STORAGE_UNIFORM_CONSTANT,
        codes.STORAGE_PUSH_CONSTANT,
    )


def _is_of_subgroup(builtin: i64) -> bool:
    return (
        codes.BUILTIN_SUBGROUP_SIZE <= builtin <= codes.BUILTIN_SUBGROUP_LOCAL_INVOCATION_ID
        or codes.BUILTIN_SUBGROUP_EQ_MASK <= builtin <= codes.BUILTIN_SUBGROUP_LT_MASK
    )


def _piece_of(pointer: Value) -> Value | None:
    """`None` if it may be any piece, or if other invocations' writes may show at any time."""
    root = root_of(pointer)
    if isinstance(root, Local):
        return root
    if qualifiers_of(pointer) & _SHARED:
        return None
    if isinstance(root, Global):
        return root if root.layout is None else _BUFFERS
    return _BUFFERS if isinstance(root.type, Reference) else None


def qualifiers_of(pointer: Value) -> i64:
    """Those of its variable and of each member on the way, if it is one chain."""
    is_chain = isinstance(pointer, Instruction) and pointer.op is ops.ACCESS
    root = pointer.first if isinstance(pointer, Instruction) and is_chain else pointer
    qualifiers: i64 = 0
    if isinstance(root, Global):
        qualifiers = root.annotations.qualifiers
    elif isinstance(root, Parameter):
        qualifiers = root.qualifiers
    if isinstance(root.type, Reference):
        qualifiers |= root.type.qualifiers
    if isinstance(pointer, Instruction) and is_chain:
        type_ = root.type.element
        for position in range(i64(1), pointer.arity):
            index = pointer.arg(position)
            if isinstance(type_, Struct) and isinstance(index, Constant):
                member = type_.members[index.integer]
                if member.annotations is not None:
                    qualifiers |= member.annotations.qualifiers
                type_ = member.type
            else:
                type_ = type_.element
    return qualifiers
