"""The IR as text, for `--emit ir` and for the messages of the verifier."""

from __future__ import annotations

import json
from typing import Final, final

from spirula.ir import codes, ops
from spirula.ir.annotations import QUALIFIER_NAMES, UNSET, Annotations
from spirula.ir.module import EntryPoint, Module
from spirula.ir.types import BOOL, SCALAR, VOID, Array, Pointer, Reference, Struct, Type
from spirula.ir.values import (
    Block,
    Call,
    Constant,
    Function,
    Global,
    If,
    Instruction,
    Loop,
    Named,
    Phi,
    SpecOperation,
    Switch,
    Text,
    Undefined,
    Value,
)

_STORAGE_NAMES: Final = {
    number: name.removeprefix("STORAGE_").lower()
    for name, number in vars(codes).items()
    if name.startswith("STORAGE_")
}


def print_module(module: Module) -> str:
    printer = _Printer()
    for constant in module.spec_constants:
        default = printer.operand(constant.default)
        printer.line(f"specialized {printer.define(constant)} = {default} id {constant.spec_id}")
    for variable in module.globals:
        printer.variable(variable)
    for function in module.functions:
        printer.function(function)
    for entry in module.entry_points:
        printer.entry_point(entry)
    return printer.text()


def print_function(function: Function) -> str:
    printer = _Printer()
    printer.function(function)
    return printer.text()


@final
class _Printer:
    def __init__(self) -> None:
        self._lines: list[str] = []
        self._preamble: list[str] = []
        """Structs and specialized operations, each added when it is first met."""
        self._names: dict[object, str] = {}
        self._uses_of_name: dict[str, int] = {}
        self._indent = ""

    def text(self) -> str:
        return "\n".join(self._preamble + self._lines).strip("\n") + "\n"

    def line(self, text: str) -> None:
        self._lines.append(self._indent + text)

    def variable(self, variable: Global) -> None:
        text = f"global {self.define(variable)}{_annotations(variable.annotations)}"
        text += _numbers({"set": variable.set, "binding": variable.binding})
        text += _numbers({"attachment": variable.attachment_index})
        if variable.initializer is not None:
            text += f" = {self.operand(variable.initializer)}"
        self.line(text)

    def entry_point(self, entry: EntryPoint) -> None:
        function = self._name(entry.function, entry.function.name)
        text = f"entry {entry.stage} {json.dumps(entry.name)} = @{function}"
        if entry.workgroup_size:
            text += f" workgroup({self._operands(entry.workgroup_size)})"
        self._lines += ["", text]

    def function(self, function: Function) -> None:
        parameters = ", ".join([self.define(parameter) for parameter in function.parameters])
        result = "" if function.result is VOID else f" -> {self._type(function.result)}"
        self.line("")
        self.line(f"function @{self._name(function, function.name)}({parameters}){result} {{")
        for variable in function.locals:
            self.line(f"  local {self.define(variable)}")
        self._block(function.body)
        self.line("}")

    def define(self, value: Value) -> str:
        return f"{self._reference(value)}: {self._type(value.type)}{_qualifiers(value.flags)}"

    def operand(self, value: Value) -> str:
        if isinstance(value, Constant):
            content = _content(value)
            return self._type(value.type) + (content if content[0] == "(" else f"({content})")
        if isinstance(value, Undefined):
            return f"undefined {self._type(value.type)}"
        if isinstance(value, Text):
            return json.dumps(value.text)
        if isinstance(value, SpecOperation) and value not in self._names:
            operation = self._operation(value.op, value.args, value.literal)
            self._preamble.append(f"specialized {self.define(value)} = {operation}")
        assert isinstance(value, Named | Instruction | Phi | SpecOperation), type(value)
        return self._reference(value)

    def _block(self, block: Block) -> None:
        outer = self._indent
        self._indent += "  "
        for instruction in block:
            if isinstance(instruction, If):
                self._if(instruction)
            elif isinstance(instruction, Loop):
                self._loop(instruction)
            elif isinstance(instruction, Switch):
                self._switch(instruction)
            else:
                self._instruction(instruction)
        self._indent = outer

    def _instruction(self, instruction: Instruction) -> None:
        if isinstance(instruction, Call):
            callee = self._name(instruction.function, instruction.function.name)
            text = f"call @{callee}({self._operands(instruction.args)})"
        else:
            text = self._operation(instruction.op, instruction.args, instruction.literal)
        self.line(text if instruction.type is VOID else f"{self.define(instruction)} = {text}")

    def _if(self, branch: If) -> None:
        self._open(branch, branch.results)
        self._block(branch.then)
        if branch.otherwise:
            self.line("} else {")
            self._block(branch.otherwise)
        self.line("}")

    def _loop(self, loop: Loop) -> None:
        self._open(loop, loop.results, self._phis(loop.phis))
        self._block(loop.body)
        if loop.continuing:
            self.line(f"}} continuing{self._phis(loop.continuing_phis)} {{")
            self._block(loop.continuing)
        self.line("}")

    def _switch(self, switch: Switch) -> None:
        self._open(switch, switch.results)
        for case in switch.cases:
            labels = [str(number) for number in case.values] + ["default"] * case.is_default
            start = f" from {self._operands(case.args)}" if case.args else ""
            self.line(f"case {', '.join(labels)}{self._phis(case.phis)}{start}:")
            self._block(case.body)
        self.line("}")

    def _open(self, construct: Instruction, results: list[Phi], phis: str = "") -> None:
        defined = ", ".join([self.define(result) for result in results])
        operation = self._operation(construct.op, construct.args, construct.literal)
        self.line(f"{defined}{' = ' if results else ''}{operation}{phis} {{")

    def _phis(self, phis: list[Phi]) -> str:
        return f" ({', '.join([self.define(phi) for phi in phis])})" if phis else ""

    def _operation(self, op: ops.Op, args: list[Value], literal: int) -> str:
        text = f"{op.name} {self._operands(args)}".rstrip()
        if op is ops.SHUFFLE:
            return f"{text} [{literal:#x}]"
        has_literal = literal != 0 or (op.literal_at != UNSET and op.form != ops.TEXEL)
        return f"{text} [{literal}]" if has_literal else text

    def _operands(self, values: list[Value]) -> str:
        return ", ".join([self.operand(value) for value in values])

    def _reference(self, value: Value) -> str:
        return f"%{self._name(value, value.name if isinstance(value, Named) else '')}"

    def _name(self, thing: object, wanted: str) -> str:
        """A name that nothing else has."""
        name = self._names.get(thing)
        if name is None:
            uses = self._uses_of_name[wanted] = self._uses_of_name.get(wanted, 0) + 1
            name = str(uses) if not wanted else wanted if uses == 1 else f"{wanted}#{uses}"
            self._names[thing] = name
        return name

    def _type(self, type_: Type) -> str:
        if isinstance(type_, Pointer):
            return f"ptr<{_STORAGE_NAMES[type_.storage]}, {self._type(type_.element)}>"
        if isinstance(type_, Array):
            count = str(type_.count) if type_.length is None else self.operand(type_.length)
            return f"array<{self._type(type_.element)}{'' if count == '0' else ', ' + count}>"
        if isinstance(type_, Reference):
            return f"reference<{type_.name}>"
        if not isinstance(type_, Struct):
            return type_.name
        if type_ not in self._names:
            members = [
                f"{member.name}: {self._type(member.type)}{_annotations(member.annotations)}"
                for member in type_.members
            ]
            name = self._name(type_, type_.name or "struct")
            self._preamble.append(f"struct {name} {{ {', '.join(members)} }}")
        return self._names[type_]


def _content(constant: Constant) -> str:
    if constant.type is BOOL:
        return "true" if constant.number else "false"
    if constant.type.kind == SCALAR:
        return repr(constant.number)
    return f"({', '.join([_content(part) for part in constant.parts])})"


def _qualifiers(bits: int) -> str:
    return "".join([f" {name}" for bit, name in QUALIFIER_NAMES.items() if bits & bit])


def _numbers(numbers: dict[str, int]) -> str:
    return "".join([f" {name} {number}" for name, number in numbers.items() if number != UNSET])


def _annotations(annotations: Annotations | None) -> str:
    if annotations is None:
        return ""
    numbers = {
        "builtin": annotations.builtin,
        "location": annotations.location,
        "component": annotations.component,
        "index": annotations.index,
    }
    return _qualifiers(annotations.qualifiers) + _numbers(numbers)
