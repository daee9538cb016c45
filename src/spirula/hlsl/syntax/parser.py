"""The grammar of HLSL's declarations."""

from __future__ import annotations

import re
from typing import Final, final

from mypy_extensions import i64

from spirula.cfamily import tokens as tk
from spirula.cfamily.preprocessor import Preprocessed
from spirula.cfamily.reader import ParseError
from spirula.cfamily.tree import (
    NO_ATTRIBUTES,
    Attribute,
    Block,
    DeclaredCondition,
    Directive,
    Expression,
    Name,
    Statement,
)
from spirula.hlsl.syntax import keywords as kw
from spirula.hlsl.syntax import tree
from spirula.hlsl.syntax.expression_parser import GENERIC, GENERIC_TYPE, PLAIN, TYPE, NameParser
from spirula.hlsl.syntax.tree import Declarator, Path, Suffixes, TypeName, Variables
from spirula.options import stages
from spirula.source.report import Report
from spirula.source.symbols import Symbol, decimal

_EFFECT_WORDS: Final = ["technique", "technique10", "technique11", "fxgroup"]
_STATE_TYPES: Final = frozenset(kw.STATE_TYPE_NAMES)
_STATEMENT_WORDS: Final = ("_Static_assert", "static_assert", "_Pragma")
_ACCESS_WORDS: Final = ["public", "private", "protected"]
_REGISTER_BYTES: Final = 16


def _is_register(word: str) -> bool:
    return word[0] in "bcistu" and (word[1:] or "0").isdecimal() and len(word) < 11


@final
class Parser(NameParser):
    def __init__(self, preprocessed: Preprocessed, rules: kw.HlslRules, report: Report) -> None:
        super().__init__(preprocessed, rules, report)
        self._stage = rules.stage
        self._in_struct = False
        self._in_template = False
        """The next name to be declared is a template's."""

    def starts_declaration(self) -> bool:
        kind = self.kind
        if kind != tk.IDENTIFIER and kind != tk.SCOPE:
            return kind >= tk.STRUCT and kind <= kw.LAST_DECLARING
        following = self.peek()
        if following >= tk.IDENTIFIER:
            return kind == tk.IDENTIFIER or self._name_follows_path()
        if following == tk.LEFT_PAREN:
            return kind == tk.IDENTIFIER and self.symbol().name in _STATEMENT_WORDS
        if following != tk.LESS and following != tk.SCOPE:
            is_lone = following == tk.SEMICOLON and kind == tk.IDENTIFIER
            return is_lone and self._is_empty_declaration()
        return self._name_follows_path()

    def _name_follows_path(self) -> bool:
        end = self.after_path(self.index)
        return end >= 0 and self.kind_at(end >> 1) >= tk.IDENTIFIER

    def _is_empty_declaration(self) -> bool:
        """As in `int;`."""
        return self.symbol().name in kw.NUMERIC_NAMES and self.role(self.symbol()) == TYPE

    def declared_condition(self) -> Expression:
        variables = Variables(self.at(), NO_ATTRIBUTES, self.type_name())
        declarator = Declarator(self.at(), self.name())
        self.expect(tk.ASSIGN)
        declarator.initializer = self.initializer()
        variables.declarators.append(declarator)
        return DeclaredCondition(variables.at, variables, Name(declarator.at, declarator.name))

    def declaration(self, attributes: list[Attribute]) -> Statement:
        kind = self.kind
        if kind == tk.IDENTIFIER:
            if self.role(self.symbol()) == PLAIN:
                oddity = self._oddity()
                if oddity is not None:
                    return oddity
        elif kind == kw.TEMPLATE:
            return self._template(attributes)
        elif kind == kw.NAMESPACE:
            return self._namespace()
        elif kind == kw.USING:
            return self._using()
        elif kind == kw.OPERATOR:
            path = self.path()
            return self._function(attributes, self.type_name(), path)
        starts_loop = self.index > 1 and self.kind_at(self.index - 2) == tk.FOR
        is_typedef = self.accept(kw.TYPEDEF)
        if self.kind == tk.IDENTIFIER and not self.is_modifier(self.index):
            type_name = self.type_name()
        else:
            type_name = TypeName(self.at(), 0, Path(self.at(), None, self.nameless))
            self.read_modifiers(type_name)
            if type_name.attributes:
                attributes = attributes + type_name.attributes
            if self.kind == kw.CONSTANT_BLOCK:
                return self._constant_block(attributes, type_name.modifiers)
            if not self.in_function and not is_typedef and self._is_state():
                return self._skip_state()
            self.read_type(type_name)
            self.read_late_modifiers(type_name)
        variables = Variables(type_name.at, attributes, type_name)
        variables.is_typedef = is_typedef
        variables.starts_loop = starts_loop
        return self._after_type_name(variables)

    def _after_type_name(self, variables: Variables) -> Statement:
        if self.accept(tk.SEMICOLON):
            return variables
        while True:
            if self._in_template and self.kind == tk.IDENTIFIER and self.peek() != tk.SCOPE:
                self.publish(self.symbol(), GENERIC)
            self._in_template = False
            if self.kind == tk.IDENTIFIER and self.peek() != tk.LEFT_PAREN and not self.is_path():
                declarator = Declarator(self.at(), self.new_name())
            elif self.kind == tk.COLON and self._takes_bits():
                declarator = Declarator(self.at(), self.nameless)
            else:
                path = self.path()
                if self.kind == tk.LEFT_PAREN and not variables.declarators:
                    return self._function(variables.attributes, variables.type_name, path)
                declarator = Declarator(path.at, path.symbol)
                declarator.path = path
            if variables.is_typedef:
                self._declare_type(declarator.name, TYPE)
            elif self.in_function:
                self.shadow(declarator.name, PLAIN)
            variables.declarators.append(self._complete(declarator))
            if not self.accept(tk.COMMA):
                self.end_statement()
                return variables

    def _declare_type(self, symbol: Symbol, role: i64) -> None:
        if self.in_function:
            self.shadow(symbol, role)
        else:
            self.publish(symbol, role)

    def _oddity(self) -> Statement | None:
        """What starts with a word that is no keyword. Effects are read, and mean nothing."""
        at = self.at()
        name = self.symbol().name
        if name == "_Pragma" and self.peek() == tk.LEFT_PAREN:
            self.seek(self.index + 2)
            words = re.findall(r"\w+|[()]", self.symbol().name if self.kind == tk.STRING else "")
            self.seek(self.after_brackets(self.index - 1))
            return Directive(at, "pragma", words)
        if name in _STATEMENT_WORDS and self.peek() == tk.LEFT_PAREN:
            self.advance()
            statement = tree.StaticAssert(at, self.arguments())
            self.end_statement()
            return statement
        if name in _ACCESS_WORDS and self.peek() == tk.COLON:
            self.seek(self.index + 2)
            return Block(at, [], at)
        if name.lower() in _EFFECT_WORDS and not self.in_function:
            while self.kind != tk.LEFT_BRACE and self.kind != tk.END:
                self.advance()
            self._skip_effect()
            return Block(at, [], at)
        return self._skip_state() if not self.in_function and self._is_state() else None

    def _is_state(self) -> bool:
        """Whether an object is declared here that only Direct3D's runtime would read."""
        if self.kind != tk.IDENTIFIER or self.role(self.symbol()) != PLAIN or self._in_struct:
            return False
        return self.symbol().name in _STATE_TYPES and self.peek() == tk.IDENTIFIER

    def _skip_state(self) -> Statement:
        at = self.at()
        text = f"a '{self.symbol().name}' means nothing in Vulkan, and is ignored"
        self.advance()
        while True:
            self.name()
            self.dimensions()
            self._suffixes()
            if self.accept(tk.ASSIGN):
                while self.kind == tk.IDENTIFIER:
                    self.advance()
            if self.kind == tk.LEFT_BRACE or self.kind == tk.LEFT_PAREN:
                self.seek(self.after_brackets(self.index))
            if not self.accept(tk.COMMA):
                break
        self.end_statement()
        self.report.warning(at, text, "effects-syntax")
        return Block(at, [], at)

    def _takes_bits(self) -> bool:
        return self._in_struct and not self.in_function and not self.is_glslang

    def _skip_annotations(self) -> None:
        """glslang reads them as declarations, and DXC not at all."""
        if not self.is_glslang:
            self._skip_effect()
            return
        self.advance()
        self.enter_block()
        while not self.accept(tk.GREATER):
            if not self.accept(tk.SEMICOLON):
                self._after_type_name(Variables(self.at(), NO_ATTRIBUTES, self.type_name()))
        self.block_depth -= 1

    def _skip_effect(self) -> None:
        self.report.warning(self.at(), "the syntax of effects is ignored", "effects-syntax")
        if self.kind != tk.LESS:
            self.seek(self.after_brackets(self.index))
            return
        depth: i64 = 0
        while self.kind != tk.END:
            depth += (1 if self.kind == tk.LESS else 0) - (1 if self.kind == tk.GREATER else 0)
            self.advance()
            if depth == 0:
                return

    def _complete(self, declarator: Declarator) -> Declarator:
        """What follows a declared name."""
        declarator.dimensions = self.dimensions()
        declarator.suffixes = self._suffixes()
        if self.accept(tk.ASSIGN):
            if self.peek() == tk.LEFT_BRACE and self.kind == tk.IDENTIFIER:
                self.advance()
                self._skip_effect()
            else:
                declarator.initializer = self.initializer()
        elif self.kind == tk.LEFT_BRACE and not self.in_function:
            self._skip_effect()
        return declarator

    def _suffixes(self) -> Suffixes | None:
        if self.kind != tk.COLON and self.kind != tk.LESS:
            return None
        suffixes = Suffixes(self.at())
        while self.accept(tk.COLON):
            following = self.peek()
            is_width = self.kind < tk.IDENTIFIER or tk.PLUS <= following <= tk.CARET
            if is_width and self._takes_bits():
                suffixes.bits = self.assignment()
            elif self.kind < tk.IDENTIFIER:
                self.expected("a semantic, 'register' or 'packoffset'")
            elif following != tk.LEFT_PAREN and self.symbol().name != "register":
                suffixes.at = self.at()
                suffixes.semantic = self.symbol().name
                suffixes.bits = Name(self.at(), self.new_name())
            elif self.symbol().name.lower() == "register":
                suffixes.register = self._register(suffixes.register)
            elif self.symbol().name.lower() == "packoffset":
                suffixes.packed_offset = self._packed_offset()
            elif self.symbol().name == "layout":
                suffixes.attributes = self.layout()
            elif self.symbol().name in ("read", "write"):
                self.seek(self.after_brackets(self.index + 1))
            else:
                self.expected("a semantic, 'register' or 'packoffset'")
        if self.kind == tk.LESS:
            self._skip_annotations()
        return suffixes

    def _register(self, earlier: tree.Register | None) -> tree.Register | None:
        """Of several, the first for this stage counts, else the first that names no profile."""
        register = tree.Register(self.advance())
        self.expect(tk.LEFT_PAREN)
        while True:
            at = self.at()
            symbol = self.word()
            word, length = symbol.name.lower(), len(symbol.spelling)
            if word.startswith("space") and word[5:].isdecimal() and length < 15:
                register.space = decimal(symbol.spelling, 5, length)
            elif not register.letter and _is_register(word):
                register.letter = word[0]
                register.number = max(decimal(symbol.spelling, 1, length), 0)
                if self.accept(tk.LEFT_BRACKET):
                    if self.kind != tk.SMALL_INTEGER:
                        self.expected("a number")
                    register.number += tk.payload_of(self.token)
                    self.advance()
                    self.expect(tk.RIGHT_BRACKET)
            elif self.kind == tk.COMMA and not register.letter and self._is_profile(word):
                register.profile = word.partition("_")[0]
            else:
                self.fail(at, f"'{word}' is not a register, such as 't0', or a space")
            if not self.accept(tk.COMMA):
                break
        self.expect(tk.RIGHT_PAREN)
        return register if earlier is None or self._fit(register) > self._fit(earlier) else earlier

    def _is_profile(self, word: str) -> bool:
        return word.partition("_")[0] in stages.STAGE_OF_PROFILE or (
            self.is_glslang and word != "register"
        )

    def _fit(self, register: tree.Register) -> int:
        return (
            2
            if stages.STAGE_OF_PROFILE.get(register.profile) == self._stage
            else int(not register.profile)
        )

    def _packed_offset(self) -> int:
        self.seek(self.index + 2)
        at = self.at()
        word = self.word().name.lower()
        component = self.name().name if self.accept(tk.DOT) else "x"
        number = word[1:] or "0"
        position = "xyzwrgba".find(component) if len(component) == 1 else -1
        if word[0] != "c" or not number.isdecimal() or len(number) > 8 or position < 0:
            self.fail(at, "expected an offset such as 'c2' or 'c2.y'")
        self.expect(tk.RIGHT_PAREN)
        return int(number) * _REGISTER_BYTES + position % 4 * 4

    def _function(self, attributes: list[Attribute], result: TypeName, path: Path) -> Statement:
        function = tree.Function(path.at, attributes, result, path)
        mark = self.open_scope()
        self._in_template = False
        try:
            self._signature(function)
            if self.kind == tk.LEFT_BRACE:
                function.body, function.has_loop = self.function_body(path.at, mark)
                return function
            self.end_statement()
        except ParseError:
            self.close_scope(mark)
            raise
        self.close_scope(mark)
        return function

    def _signature(self, function: tree.Function) -> None:
        was_in_function, self.in_function = self.in_function, True
        try:
            self._parameters(function)
            if self.kind == tk.LEFT_BRACKET:
                function.result.dimensions = self.dimensions()
            if self.kind == tk.QUALIFIER and self.symbol().name == "const":
                function.is_const = True
                self.advance()
            function.suffixes = self._suffixes()
        finally:
            self.in_function = was_in_function

    def _parameters(self, function: tree.Function) -> None:
        self.expect(tk.LEFT_PAREN)
        is_lone = self.kind == tk.IDENTIFIER and self.peek() == tk.RIGHT_PAREN
        if is_lone and self.symbol().name == "void":
            self.advance()
        elif self.kind != tk.RIGHT_PAREN:
            function.parameters.append(self._parameter())
            while self.accept(tk.COMMA):
                function.parameters.append(self._parameter())
        self.expect(tk.RIGHT_PAREN)

    def _parameter(self) -> tree.Parameter:
        type_name = self.type_name()
        at = self.at()
        declarator = Declarator(
            at, self.new_name() if self.kind >= tk.IDENTIFIER else self.nameless
        )
        self.shadow(declarator.name, PLAIN)
        return tree.Parameter(at, type_name.attributes, type_name, self._complete(declarator))

    def _members(self) -> list[Statement]:
        self.expect(tk.LEFT_BRACE)
        self.enter_block()
        members = self.sequence(True)
        self.block_depth -= 1
        self.expect(tk.RIGHT_BRACE)
        return members

    def type_definition(self, type_name: TypeName) -> Statement | None:
        kind = self.kind
        at = self.advance()
        if kind == kw.ENUM:
            return self._enumeration(type_name)
        self.attributes()
        is_new = False
        if self.kind == tk.IDENTIFIER:
            # As in C, `struct S s` declares an `S` that is not known yet.
            is_new = self.role(self.symbol()) < TYPE and self.peek() != tk.SCOPE
            if is_new or self.peek() != tk.IDENTIFIER:
                self._declare_type(self.symbol(), GENERIC_TYPE if self._in_template else TYPE)
            type_name.path = self.path()
            at = type_name.path.at
        self._in_template = False
        structure = tree.Structure(at, type_name.path)
        structure.is_interface = kind == kw.INTERFACE
        if self.accept(tk.COLON):
            structure.bases.append(self._base())
            while self.accept(tk.COMMA):
                structure.bases.append(self._base())
        elif self.kind != tk.LEFT_BRACE and type_name.path.symbol is not self.nameless:
            return structure if is_new or self.kind == tk.SEMICOLON else None
        was_in_function, was_in_struct = self.in_function, self._in_struct
        self.in_function, self._in_struct = False, True
        try:
            structure.members = self._members()
        finally:
            self.in_function, self._in_struct = was_in_function, was_in_struct
        return structure

    def _base(self) -> Path:
        if self.kind == tk.IDENTIFIER and self.symbol().name in _ACCESS_WORDS:
            self.advance()
        return self.path()

    def _enumeration(self, type_name: TypeName) -> Statement | None:
        is_scoped = self.accept(kw.CLASS) or self.accept(tk.STRUCT)
        if self.kind == tk.IDENTIFIER:
            self._declare_type(self.symbol(), TYPE)
            type_name.path = self.path()
        if self.kind == tk.IDENTIFIER:
            return None
        enumeration = tree.Enumeration(type_name.path.at, type_name.path.symbol, is_scoped)
        if self.accept(tk.COLON):
            enumeration.underlying = self.type_name()
        self.expect(tk.LEFT_BRACE)
        while self.kind != tk.RIGHT_BRACE:
            enumerator = Declarator(self.at(), self.name())
            if self.accept(tk.ASSIGN):
                enumerator.initializer = self.assignment()
            enumeration.enumerators.append(enumerator)
            if not self.accept(tk.COMMA):
                break
        self.expect(tk.RIGHT_BRACE)
        return enumeration

    def _constant_block(self, attributes: list[Attribute], modifiers: i64) -> Statement:
        is_texture = self.symbol().name == "tbuffer"
        self.advance()
        at = self.at()
        is_nameless = self.is_glslang and self.kind != tk.IDENTIFIER
        name = self.nameless if is_nameless else self.new_name()
        block = tree.ConstantBlock(at, attributes, name, is_texture)
        block.modifiers = modifiers
        block.suffixes = self._suffixes()
        block.members = self._members()
        return block

    def _namespace(self) -> Statement:
        at = self.advance()
        name = self.name() if self.kind == tk.IDENTIFIER else self.nameless
        return tree.Namespace(at, name, self._members())

    def _using(self) -> Statement:
        at = self.advance()
        statement: Statement
        if self.peek() == tk.ASSIGN:
            declarator = Declarator(self.at(), self.name())
            self._declare_type(declarator.name, GENERIC_TYPE if self._in_template else TYPE)
            self._in_template = False
            self.advance()
            statement = Variables(at, NO_ATTRIBUTES, self.abstract_type())
            statement.is_typedef = True
            statement.declarators.append(declarator)
        else:
            is_namespace = self.accept(kw.NAMESPACE)
            statement = tree.Using(at, self.path(), is_namespace)
        self.end_statement()
        return statement

    def _template(self, attributes: list[Attribute]) -> Statement:
        at = self.advance()
        if self.kind != tk.LESS:
            # An explicit instantiation asks for nothing that a use would not.
            self.declaration(attributes)
            return Block(at, [], at)
        if not self.open_angle():
            self.expected("template parameters")
        self.enter_block()
        mark = self.open_scope()
        parameters: list[tree.TemplateParameter] = []
        try:
            while self.kind != tk.CLOSE_ANGLE:
                parameters.append(self._template_parameter())
                if not self.accept(tk.COMMA):
                    break
            self.close_angle()
            self._in_template = True
            subject = self.declaration(attributes + self.attributes())
        finally:
            self._in_template = False
            self.close_scope(mark)
        self.block_depth -= 1
        return tree.Template(at, parameters, subject)

    def _template_parameter(self) -> tree.TemplateParameter:
        at = self.at()
        is_typename = self.kind == tk.QUALIFIER and self.symbol().name == "typename"
        type_name: TypeName | None = None
        after_name = self.kind_at(self.index + 2)
        if self.kind == kw.CLASS or (is_typename and after_name not in (tk.SCOPE, tk.LESS)):
            self.advance()
        else:
            type_name = self.type_name()
        name = self.name() if self.kind == tk.IDENTIFIER else self.nameless
        self.shadow(name, TYPE if type_name is None else PLAIN)
        parameter = tree.TemplateParameter(at, name, type_name)
        if self.accept(tk.ASSIGN):
            parameter.default = self.type_or_expression()
        return parameter
