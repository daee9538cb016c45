"""The grammar of GLSL's declarations."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.cfamily import tokens as tk
from spirula.cfamily.parser import StatementParser
from spirula.cfamily.tree import (
    NO_DIMENSIONS,
    Attribute,
    DeclaredCondition,
    Dimension,
    Expression,
    Name,
    Statement,
)
from spirula.glsl import tree
from spirula.glsl.keywords import COOPMAT, LAYOUT, PRECISION, PRECISIONS
from spirula.glsl.tree import NO_QUALIFIERS, Declarator, Qualifier, TypeSpecifier
from spirula.source import limits
from spirula.source.symbols import Symbol

_FLOAT_SUFFIXES: Final = ["f", "lf", "hf"]
_INTEGER_SUFFIXES: Final = ["u", "l", "ul", "s", "us"]


@final
class Parser(StatementParser):
    def has_suffix(self, suffix: str, is_float: bool) -> bool:
        return suffix in (_FLOAT_SUFFIXES if is_float else _INTEGER_SUFFIXES)

    def other_primary(self) -> Expression:
        if self.kind == COOPMAT:
            type_ = self._coopmat()
            if self.kind != tk.LEFT_PAREN and self.kind != tk.LEFT_BRACKET:
                self.expected("'('")
            return type_
        if not self._calls_qualifier():
            self.expected("an expression")
        return self.named()

    def _coopmat(self) -> tree.Coopmat:
        at = self.advance()
        self.expect(tk.LESS)
        type_ = tree.Coopmat(at, self.name(), [])
        for _ in range(4):
            self.expect(tk.COMMA)
            # Only what binds more tightly than the closing `>`.
            type_.parameters.append(
                self.operators(self.nested_unary(), tk.PRECEDENCE[tk.GREATER] + 1)
            )
        self.expect(tk.GREATER)
        return type_

    def _calls_qualifier(self) -> bool:
        """`nonuniformEXT(i)` is a constructor."""
        return self.kind == tk.QUALIFIER and self.peek() == tk.LEFT_PAREN

    def starts_declaration(self) -> bool:
        if self.kind != tk.IDENTIFIER:
            return self.kind >= tk.STRUCT and not self._calls_qualifier()
        index = self.index + 1
        while self.kind_at(index) == tk.LEFT_BRACKET:
            index = self.after_brackets(index)
        return self.kind_at(index) >= tk.IDENTIFIER

    def declared_condition(self) -> Expression:
        at = self.at()
        qualifiers = self._qualifiers()
        specifier = self._specifier()
        variable = Name(self.at(), self.name())
        self.expect(tk.ASSIGN)
        declarator = Declarator(variable.at, variable.symbol, NO_DIMENSIONS, self.initializer())
        return DeclaredCondition(
            at, tree.Variables(at, qualifiers, specifier, [declarator]), variable
        )

    def declaration(self, attributes: list[Attribute]) -> Statement:
        at = self.at()
        if self.accept(PRECISION):
            return self._default_precision(at)
        qualifiers = self._qualifiers()
        if qualifiers:
            following = self.peek()
            if self.kind == tk.IDENTIFIER and following == tk.LEFT_BRACE:
                return self._interface_block(qualifiers)
            if self.kind == tk.SEMICOLON or (
                self.kind == tk.IDENTIFIER and (following == tk.SEMICOLON or following == tk.COMMA)
            ):
                return tree.Qualification(at, qualifiers, self._declarators(False))
        specifier = self._specifier()
        if self.kind == tk.IDENTIFIER and self.peek() == tk.LEFT_PAREN:
            return self._function(attributes, qualifiers, specifier)
        return tree.Variables(at, qualifiers, specifier, self._declarators(True))

    def _default_precision(self, at: i64) -> Statement:
        precision = self.symbol().name if self.kind == tk.QUALIFIER else ""
        if precision not in PRECISIONS:
            self.expected("'lowp', 'mediump' or 'highp'")
        self.advance()
        statement = tree.DefaultPrecision(at, precision, self._specifier())
        self.end_statement()
        return statement

    def _qualifiers(self) -> list[Qualifier]:
        if self.kind != tk.QUALIFIER and self.kind != LAYOUT:
            return NO_QUALIFIERS
        qualifiers: list[Qualifier] = []
        while True:
            if self.kind == tk.QUALIFIER:
                name = self.symbol().name
                qualifiers.append(Qualifier(self.advance(), name, False, None))
            elif self.accept(LAYOUT):
                self.expect(tk.LEFT_PAREN)
                qualifiers.append(self._layout_entry())
                while self.accept(tk.COMMA):
                    qualifiers.append(self._layout_entry())
                self.expect(tk.RIGHT_PAREN)
            else:
                return qualifiers

    def _layout_entry(self) -> Qualifier:
        at = self.at()
        name = _in_lower_case(self.word())
        return Qualifier(at, name, True, self.assignment() if self.accept(tk.ASSIGN) else None)

    def _specifier(self) -> TypeSpecifier:
        if self.kind != tk.IDENTIFIER and self.kind != tk.STRUCT:
            if self.kind != COOPMAT:
                self.expected("a type")
            return TypeSpecifier(self.at(), self.symbol(), self._coopmat(), self._dimensions())
        is_structure = self.kind == tk.STRUCT
        name = self.symbol()
        at = self.advance()
        structure: tree.Structure | None = None
        if is_structure:
            named_at = self.at()
            tag = None if self.kind == tk.LEFT_BRACE else self.name()
            structure = tree.Structure(named_at, tag, self._members())
        return TypeSpecifier(at, name, structure, self._dimensions())

    def _dimensions(self) -> list[Dimension]:
        if self.kind != tk.LEFT_BRACKET:
            return NO_DIMENSIONS
        dimensions: list[Dimension] = []
        while self.kind == tk.LEFT_BRACKET:
            at = self.advance()
            size = None if self.kind == tk.RIGHT_BRACKET else self.assignment()
            dimensions.append(Dimension(at, size))
            self.expect(tk.RIGHT_BRACKET)
            if len(dimensions) > limits.NESTING:
                self.too_deep("arrays")
        return dimensions

    def _members(self) -> list[tree.Variables]:
        self.expect(tk.LEFT_BRACE)
        self.enter_block()
        members: list[tree.Variables] = []
        while not members or self.kind != tk.RIGHT_BRACE:
            at = self.at()
            qualifiers = self._qualifiers()
            specifier = self._specifier()
            if self.kind == tk.SEMICOLON:
                self.expected("a name")
            members.append(tree.Variables(at, qualifiers, specifier, self._declarators(False)))
        self.block_depth -= 1
        self.advance()
        return members

    def _declarators(self, may_initialize: bool) -> list[Declarator]:
        """Any number of them, and the `;`."""
        declarators: list[Declarator] = []
        if self.kind != tk.SEMICOLON:
            declarators.append(self._declarator(may_initialize))
            while self.accept(tk.COMMA):
                declarators.append(self._declarator(may_initialize))
        self.end_statement()
        return declarators

    def _declarator(self, may_initialize: bool) -> Declarator:
        at = self.at()
        name = self.name()
        dimensions = self._dimensions()
        is_initialized = may_initialize and self.accept(tk.ASSIGN)
        return Declarator(at, name, dimensions, self.initializer() if is_initialized else None)

    def _interface_block(self, qualifiers: list[Qualifier]) -> Statement:
        at = self.at()
        name = self.name()
        members = self._members()
        has_instance = self.kind == tk.IDENTIFIER and self.peek() != tk.IDENTIFIER
        instance = self._declarator(False) if has_instance else None
        self.end_statement()
        return tree.InterfaceBlock(at, qualifiers, name, members, instance)

    def _function(
        self, attributes: list[Attribute], qualifiers: list[Qualifier], result: TypeSpecifier
    ) -> Statement:
        function = tree.Function(self.at(), qualifiers, result, self.name(), [])
        self.advance()
        if self._is_void_list():
            self.advance()
        elif self.kind != tk.RIGHT_PAREN:
            function.parameters.append(self._parameter())
            while self.accept(tk.COMMA):
                function.parameters.append(self._parameter())
        self.expect(tk.RIGHT_PAREN)
        function.attributes = attributes
        if self.kind == tk.LEFT_BRACKET:
            function.attributes = attributes + self.attributes()
        if self.kind != tk.LEFT_BRACE:
            self.end_statement()
        else:
            function.body, function.has_loop = self.function_body(function.at, self.open_scope())
        return function

    def _is_void_list(self) -> bool:
        return (
            self.kind == tk.IDENTIFIER
            and self.peek() == tk.RIGHT_PAREN
            and self.symbol().name == "void"
        )

    def _parameter(self) -> tree.Parameter:
        qualifiers = self._qualifiers()
        specifier = self._specifier()
        if self.kind < tk.IDENTIFIER:
            return tree.Parameter(specifier.at, qualifiers, specifier, None, NO_DIMENSIONS)
        return tree.Parameter(self.at(), qualifiers, specifier, self.name(), self._dimensions())


def _in_lower_case(symbol: Symbol) -> str:
    return symbol.name if symbol.name.islower() else symbol.name.lower()
