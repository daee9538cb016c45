"""The records of NonSemantic.Shader.DebugInfo.100 that lie outside functions, each made once."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.ir import codes
from spirula.ir.types import (
    ARRAY,
    ATOMIC,
    BOOL,
    FLOAT,
    MATRIX,
    POINTER,
    REFERENCE,
    SCALAR,
    U32,
    U64,
    VECTOR,
    VOID,
    Struct,
    Type,
)
from spirula.ir.values import Constant, Function, Global, Named
from spirula.source.files import NOWHERE, LineCursor
from spirula.spirv.writer.debug import pieces
from spirula.spirv.writer.declarations import Declarations
from spirula.spirv.writer.words import write
from spirula.version import VERSION

# The set's instructions.
_INFO_NONE: Final = 0
_COMPILATION_UNIT: Final = 1
_TYPE_BASIC: Final = 2
_TYPE_ARRAY: Final = 5
_TYPE_VECTOR: Final = 6
_TYPE_FUNCTION: Final = 8
_TYPE_COMPOSITE: Final = 10
_TYPE_MEMBER: Final = 11
_GLOBAL_VARIABLE: Final = 18
_FUNCTION: Final = 20
_LEXICAL_BLOCK: Final = 21
SCOPE: Final = 23
_LOCAL_VARIABLE: Final = 26
DECLARE: Final = 28
VALUE: Final = 29
_EXPRESSION: Final = 31
_SOURCE: Final = 35
FUNCTION_DEFINITION: Final = 101
_SOURCE_CONTINUED: Final = 102
LINE: Final = 103
_ENTRY_POINT: Final = 107
_TYPE_MATRIX: Final = 108

# Its flags and tags.
_PUBLIC: Final = 0x3
_LOCAL: Final = 0x4
_DEFINITION: Final = 0x8
_UNKNOWN_LAYOUT: Final = 0x20000
_CLASS: Final = 0
_STRUCTURE: Final = 1

_SET_VERSION: Final = 100
_DWARF_VERSION: Final = 4
_LONGEST_NAME: Final = 4096

# By family: the encoding, and the name in the languages that descend from C.
_SCALARS: Final = [(3, "float"), (4, "int"), (6, "uint"), (2, "bool")]


@final
class DebugRecords:
    """Every operand of a record is an id, even of a number. Columns are given as 0: unknown."""

    def __init__(self, declared: Declarations) -> None:
        self._declared = declared
        self._out = out = declared.out
        self._set = out.instruction_set("NonSemantic.Shader.DebugInfo.100")
        self._void = declared.logical(VOID)
        self._files = {file.path: file for file in reversed(out.report.sources.files)}
        self._lines = LineCursor(out.report.sources)
        self._place: list[int] = []
        self._sources: dict[str, int] = {}
        self._types: dict[Type, int] = {}
        self._functions: dict[Function, int] = {}
        self._zero = self.number(0)
        self._main_source = self._source(out.report.sources.files[0].path)
        versions: list[int] = [self.number(_SET_VERSION), self.number(_DWARF_VERSION)]
        language = self.number(out.module.language)
        self._unit = self._record(_COMPILATION_UNIT, [*versions, self._main_source, language])
        self.identity = self._record(_EXPRESSION, [])
        """The expression that says that a variable is just where it is declared."""

    def words(self, instruction: i64, operands: list[int]) -> list[int]:
        """The operands of a new `OpExtInst`."""
        return [self._void, self._out.new_id(), self._set, instruction, *operands]

    def number(self, number: int) -> i64:
        return self._declared.constant(Constant(U32, number & 0xFFFF_FFFF))

    def place(self, at: i64) -> list[int]:
        """The source, the line and the column."""
        if at == NOWHERE:
            return [self._main_source, self._zero, self._zero]
        lines = self._lines
        if lines.seek(at):
            path, line = lines.path, lines.line
            if self._out.options.debug_source and path in self._files:
                # A debugger shows the text that is embedded, whatever `#line` says of it.
                path, line = lines.file.path, lines.file.physical_line(lines.at - lines.file.base)
            self._place = [self._source(path), self.number(line), self._zero]
        return self._place

    def function(self, function: Function) -> i64:
        id_ = self._functions.get(function)
        if id_ is None:
            types: list[int] = [self._type(parameter.type) for parameter in function.parameters]
            result, public = self._type(function.result), self.number(_PUBLIC)
            signature = self._record(_TYPE_FUNCTION, [public, result, *types])
            name, place = self._name(function.name), self.place(function.at)
            operands: list[int] = [name, signature, *place, self._unit, name, public, place[1]]
            id_ = self._functions[function] = self._record(_FUNCTION, operands)
        return id_

    def entry_point(self, function: Function) -> None:
        compiler, arguments = self._name(f"Spirula {VERSION}"), self._name("")
        self._record(_ENTRY_POINT, [self.function(function), self._unit, compiler, arguments])

    def lexical_block(self, at: i64, outer: i64) -> i64:
        return self._record(_LEXICAL_BLOCK, [*self.place(at), outer])

    def local(self, variable: Named, scope: i64, argument: i64 = 0) -> i64:
        """`argument` counts a function's parameters from 1."""
        operands = self._variable(variable, variable.name)
        operands += [scope, self.number(_LOCAL)]
        if argument:
            operands.append(self.number(argument))
        return self._record(_LOCAL_VARIABLE, operands)

    def global_(self, variable: Global) -> None:
        name = variable.name or variable.type.element.name
        operands = self._variable(variable, name)
        operands += [self._unit, operands[0], variable.id, self.number(_DEFINITION)]
        self._record(_GLOBAL_VARIABLE, operands)

    def _variable(self, variable: Named, name: str) -> list[int]:
        return [self._name(name), self._type(variable.type), *self.place(variable.at)]

    def _record(self, instruction: i64, operands: list[int]) -> i64:
        words = self.words(instruction, operands)
        write(self._out.declarations, codes.OP_EXT_INST, words)
        return words[1]

    def _name(self, name: str) -> i64:
        return self._out.string(name[:_LONGEST_NAME])

    def _source(self, path: str) -> i64:
        id_ = self._sources.get(path)
        if id_ is None:
            file = self._files.get(path)
            texts: list[int] = []
            if file is not None and self._out.options.debug_source:
                texts = [self._out.string(each) for each in pieces(file.data[: file.size].decode())]
            id_ = self._sources[path] = self._record(_SOURCE, [self._name(path), *texts[:1]])
            for text in texts[1:]:
                self._record(_SOURCE_CONTINUED, [text])
        return id_

    def _type(self, type_: Type) -> i64:
        id_ = self._types.get(type_)
        if id_ is None:
            id_ = self._types[type_] = self._describe(type_)
        return id_

    def _describe(self, type_: Type) -> i64:
        """It mirrors the SPIR-V type, since a debugger reads values by the two together."""
        kind = type_.kind
        if type_ is VOID:
            return self._void
        if kind in (SCALAR, REFERENCE):
            return self._basic(type_ if kind == SCALAR else U64)
        if isinstance(type_, Struct):
            members: list[int] = [self._member(type_, index) for index in range(type_.count)]
            return self._composite(type_.name, _STRUCTURE, type_.at, self._zero, members)
        if kind > ARRAY and kind != POINTER and kind != ATOMIC:
            opaque = self._record(_INFO_NONE, [])
            return self._composite(f"@{type_.name}", _CLASS, NOWHERE, opaque, [])
        if kind > ARRAY or (kind != ARRAY and type_.count == 1):
            return self._type(type_.element)
        operands: list[int] = [self._type(type_.element), self.number(type_.count)]
        if kind == VECTOR or (kind == MATRIX and type_.element.count == 1):
            return self._record(_TYPE_VECTOR, operands)
        if kind == MATRIX and type_.family == FLOAT:
            by_columns = self._declared.constant(Constant(BOOL, 1))
            return self._record(_TYPE_MATRIX, [*operands, by_columns])
        return self._record(_TYPE_ARRAY, operands)

    def _basic(self, scalar: Type) -> i64:
        encoding, name = _SCALARS[scalar.family]
        if self._out.module.language == codes.SOURCE_WGSL:
            name = scalar.name
        elif scalar.width != 32:
            name = "double" if name == "float" and scalar.width == 64 else f"{name}{scalar.width}_t"
        size = self.number(scalar.width)
        return self._record(
            _TYPE_BASIC, [self._name(name), size, self.number(encoding), self._zero]
        )

    def _member(self, struct: Struct, index: i64) -> i64:
        member = struct.members[index]
        operands: list[int] = [self._name(member.name), self._type(member.type)]
        operands += [*self.place(member.at), self._zero, self._zero, self.number(_PUBLIC)]
        return self._record(_TYPE_MEMBER, operands)

    def _composite(self, name: str, tag: i64, at: i64, size: i64, members: list[int]) -> i64:
        text, flags = self._name(name), self.number(_PUBLIC | _UNKNOWN_LAYOUT)
        operands: list[int] = [
            text,
            self.number(tag),
            *self.place(at),
            self._unit,
            text,
            size,
            flags,
        ]
        return self._record(_TYPE_COMPOSITE, operands + members)
