"""Names, types and casts: the part of HLSL's grammar that depends on what a name is.

The parser keeps just enough of that to tell `(T) -x` from `(a) - x`, and `f<T>(x)` from `a < b`.
It knows blocks, but no namespaces: a name that is a type in one is taken for a type in all.
"""

from __future__ import annotations

import re
from typing import Final

from librt.vecs import vec
from mypy_extensions import i32, i64

from spirula.cfamily import literals
from spirula.cfamily import tokens as tk
from spirula.cfamily.parser import StatementParser
from spirula.cfamily.preprocessor import Preprocessed
from spirula.cfamily.tree import (
    NO_DIMENSIONS,
    Attribute,
    Dimension,
    Expression,
    IntegerLiteral,
    Member,
    Name,
    Statement,
)
from spirula.hlsl.syntax import keywords as kw
from spirula.hlsl.syntax import modifiers, tree
from spirula.hlsl.syntax.tree import Path, TypeName
from spirula.source import limits
from spirula.source.report import Report
from spirula.source.symbols import Symbol

# What a name is.
_NOT_SEEN: Final = 0
PLAIN: Final = 1
_MODIFIER: Final = 2
GENERIC: Final = 3
"""A template of functions or variables."""
TYPE: Final = 4
GENERIC_TYPE: Final = 5

ROLES: Final[dict[str, int]] = {
    **dict.fromkeys([*modifiers.CONTEXTUAL, "layout"], _MODIFIER),
    **dict.fromkeys(["RawBufferLoad", "RawBufferStore"], GENERIC),
    **dict.fromkeys([*kw.NUMERIC_NAMES, *kw.OTHER_TYPE_NAMES], TYPE),
    **dict.fromkeys(kw.TEMPLATE_NAMES + kw.UNSUPPORTED_TEMPLATE_NAMES, GENERIC_TYPE),
}
_NO_TYPE: Final = -1
_FLOAT_SUFFIXES: Final = ["f", "h", "l", "lf", "hf"]
_INTEGER_SUFFIXES: Final = ["u", "l", "ul", "lu", "ll", "ull", "llu"]


class NameParser(StatementParser):
    def __init__(self, preprocessed: Preprocessed, rules: kw.HlslRules, report: Report) -> None:
        super().__init__(preprocessed, report)
        self.is_glslang = rules.is_glslang
        self.blames_previous = not rules.is_glslang
        self.labels_may_nest = True
        self.has_hexadecimal_floats = True
        self.nameless = self.table.named("")
        self._roles = vec[i32]([0] * len(self.symbols))
        self._shadowed: list[int] = []

    def type_definition(self, type_name: TypeName) -> Statement | None:
        """The `struct`, `class` or `enum` that starts here. It sets the `path`."""
        raise NotImplementedError

    # Roles.

    def role(self, symbol: Symbol) -> i64:
        role = i64(self._roles[symbol.index])
        if role == _NOT_SEEN:
            role = ROLES.get(symbol.name, PLAIN) if symbol.is_known else PLAIN
            self._roles[symbol.index] = i32(role)
        return role

    def publish(self, symbol: Symbol, role: i64) -> None:
        if symbol is not self.nameless and symbol.index < len(self._roles):
            self._roles[symbol.index] = i32(max(role, self.role(symbol)))

    def shadow(self, symbol: Symbol, role: i64) -> None:
        """Give a name a role until the scope closes."""
        if symbol is not self.nameless and symbol.index < len(self._roles):
            earlier = self.role(symbol)
            if earlier != role and (earlier != _MODIFIER or role != PLAIN):
                self._shadowed.append(symbol.index << 3 | earlier)
                self._roles[symbol.index] = i32(role)

    def open_scope(self) -> i64:
        return len(self._shadowed)

    def close_scope(self, mark: i64) -> None:
        while len(self._shadowed) > mark:
            entry = self._shadowed.pop()
            self._roles[entry >> 3] = entry & 7

    # Looking ahead.

    def is_modifier(self, index: i64) -> bool:
        kind = self.kind_at(index)
        if kind != tk.IDENTIFIER:
            return kind == tk.QUALIFIER
        symbol = self.symbol_at(index)
        if self.role(symbol) != _MODIFIER:
            return False
        if symbol.name == "layout":
            is_call = self.kind_at(index + 1) == tk.LEFT_PAREN
            return is_call and self.kind_at(self.after_brackets(index + 1)) >= tk.IDENTIFIER
        return self.kind_at(index + 1) >= tk.IDENTIFIER

    def after_path(self, index: i64) -> i64:
        """Twice the index past the name at `index`, plus 1 if it is a type's; or `_NO_TYPE`."""
        if self.kind_at(index) == tk.SCOPE:
            index += 1
        while True:
            if self.kind_at(index) == kw.TEMPLATE:
                index += 1
            if self.kind_at(index) != tk.IDENTIFIER:
                return _NO_TYPE
            role = self.role(self.symbol_at(index))
            index += 1
            if self.kind_at(index) == tk.LESS and role in (GENERIC, GENERIC_TYPE):
                close = self._closing_angle(index)
                if close < 0:
                    return _NO_TYPE
                index = close + 1
            if self.kind_at(index) != tk.SCOPE:
                return index * 2 + (1 if role >= TYPE else 0)
            index += 1

    def _closing_angle(self, index: i64) -> i64:
        """The index of the `>` or `>>` that closes the `<` at `index`, or -1."""
        depth: i64 = 1
        index += 1
        while depth <= limits.NESTING:
            kind = self.kind_at(index)
            if kind == tk.LEFT_PAREN or kind == tk.LEFT_BRACKET:
                index = self.after_brackets(index)
                continue
            if kind == tk.END or tk.RIGHT_PAREN <= kind <= tk.SEMICOLON:
                return -1
            if kind == tk.LESS and self._opens_arguments(index):
                depth += 1
            elif kind == tk.GREATER or kind == tk.CLOSE_ANGLE:
                depth -= 1
            elif kind == tk.SHIFT_RIGHT or kind == tk.CLOSE_ANGLES:
                depth -= 2
            if depth <= 0:
                return index
            index += 1
        self.too_deep("template arguments")

    def _opens_arguments(self, less: i64) -> bool:
        if self.kind_at(less - 1) != tk.IDENTIFIER:
            return False
        role = self.role(self.symbol_at(less - 1))
        return role in (GENERIC, GENERIC_TYPE)

    def _after_type(self, index: i64) -> i64:
        """The index past the type that starts at `index`, or `_NO_TYPE`."""
        kind = self.kind_at(index)
        if kind == tk.STRUCT:
            index += 1
        start = index
        while self.is_modifier(index):
            index += 1
        if self.kind_at(index) == kw.DECLTYPE:
            return self.after_brackets(index + 1)
        if index > start and self.kind_at(index) < tk.IDENTIFIER:
            return index
        end = self.after_path(index)
        if end < 0 or (end & 1 == 0 and index == start):
            return _NO_TYPE
        index = end >> 1
        while self.kind_at(index) == tk.QUALIFIER:
            index += 1
        while self.kind_at(index) == tk.LEFT_BRACKET:
            index = self.after_brackets(index)
        return index

    # Types.

    def path(self) -> Path:
        is_global = self.accept(tk.SCOPE)
        path = self._path_step(None)
        path.is_global = is_global
        steps: i64 = 0
        while self.accept(tk.SCOPE):
            path = self._path_step(path)
            steps += 1
            if steps > limits.NESTING:
                self.too_deep("names")
        return path

    def _path_step(self, scope: Path | None) -> Path:
        is_template = self.accept(kw.TEMPLATE)
        at = self.at()
        if self.kind == kw.OPERATOR:
            return Path(at, scope, self._operator_name())
        path = Path(at, scope, self.name())
        if self.kind == tk.LESS and (is_template or self._opens_arguments(self.index)):
            path.arguments = self._template_arguments()
        return path

    def _operator_name(self) -> Symbol:
        self.advance()
        if self.kind >= tk.IDENTIFIER:
            return self.table.named("operator")
        if self.kind > tk.LAST_ASSIGNMENT or self.kind == tk.END:
            self.expected("an operator")
        kind = self.kind
        name = "operator" + tk.SPELLINGS[kind]
        self.advance()
        if kind == tk.LEFT_PAREN or kind == tk.LEFT_BRACKET:
            self.expect(kind + 1)
            name += tk.SPELLINGS[kind + 1]
        return self.table.named(name)

    def open_angle(self) -> bool:
        """Step over a `<`, and mark its `>`, so that no expression takes that for an operator."""
        close = self._closing_angle(self.index)
        if close < 0:
            return False
        kind = self.kind_at(close)
        if kind == tk.GREATER or kind == tk.SHIFT_RIGHT:
            self.tokens[close] += (tk.CLOSE_ANGLE if kind == tk.GREATER else tk.CLOSE_ANGLES) - kind
        self.advance()
        return True

    def close_angle(self) -> None:
        if self.kind == tk.CLOSE_ANGLES:
            self.kind = tk.CLOSE_ANGLE
        elif not self.accept(tk.CLOSE_ANGLE):
            self.expected("'>'")

    def _template_arguments(self) -> list[Expression] | None:
        if not self.open_angle():
            return None
        self.enter()
        arguments: list[Expression] = []
        if self.is_glslang or (self.kind != tk.CLOSE_ANGLE and self.kind != tk.CLOSE_ANGLES):
            arguments.append(self.type_or_expression())
            while self.accept(tk.COMMA):
                arguments.append(self.type_or_expression())
        self.close_angle()
        self.depth -= 1
        return arguments

    def type_or_expression(self) -> Expression:
        end = self._after_type(self.index)
        if end >= 0 and self.kind_at(end) != tk.LEFT_PAREN:
            return self.abstract_type()
        return self.assignment()

    def abstract_type(self) -> TypeName:
        """A type with no declarator, which so has its own dimensions."""
        type_name = self.type_name()
        type_name.dimensions = self.dimensions()
        return type_name

    def type_name(self) -> TypeName:
        if self.kind == tk.IDENTIFIER and self.role(self.symbol()) == TYPE:
            path = self.path()
            type_name = TypeName(path.at, 0, path)
        else:
            type_name = TypeName(self.at(), 0, Path(self.at(), None, self.nameless))
            self.read_modifiers(type_name)
            self.read_type(type_name)
        self.read_late_modifiers(type_name)
        return type_name

    def read_late_modifiers(self, type_name: TypeName) -> None:
        while self.kind == tk.QUALIFIER:
            name = self.symbol().name
            if name not in ("const", "static", "volatile", "inline", "unsigned"):
                self.complain(self.at(), f"'{name}' must come before the type")
            self._read_modifier(type_name)

    def new_name(self) -> Symbol:
        """A name that is being declared, or a semantic."""
        if self.kind == tk.IDENTIFIER and self.role(self.symbol()) >= TYPE:
            name = self.symbol().name
            if self._is_reserved(name):
                self.fail(self.at(), f"expected a name, found the type '{name}'")
        return self.name()

    def _is_reserved(self, type_name: str) -> bool:
        if not self.is_glslang:
            return type_name in kw.RESERVED_TYPE_NAMES
        return type_name in ROLES and re.fullmatch(kw.RESERVED_BY_GLSLANG, type_name) is not None

    def read_type(self, type_name: TypeName) -> None:
        kind = self.kind
        type_name.at = self.at()
        is_type = kind == tk.IDENTIFIER and self.role(self.symbol()) >= TYPE
        if type_name.modifiers & modifiers.UNSIGNED and not is_type:
            type_name.path.symbol = self.table.named("int")
        elif kind == tk.STRUCT or kind == kw.CLASS or kind == kw.ENUM or kind == kw.INTERFACE:
            type_name.definition = self.type_definition(type_name)
        elif kind == tk.IDENTIFIER or kind == tk.SCOPE:
            type_name.path = self.path()
        elif kind == kw.DECLTYPE:
            self.advance()
            self.expect(tk.LEFT_PAREN)
            type_name.definition = tree.TypeOf(type_name.at, self.expression())
            self.expect(tk.RIGHT_PAREN)
        else:
            self.expected("a type")

    def read_modifiers(self, type_name: TypeName) -> None:
        while True:
            if self.kind == tk.LEFT_BRACKET:
                type_name.attributes = type_name.attributes + self.attributes()
            elif not self.is_modifier(self.index):
                return
            elif self.symbol().name == "layout":
                type_name.attributes = type_name.attributes + self.layout()
            else:
                self._read_modifier(type_name)

    def _read_modifier(self, type_name: TypeName) -> None:
        type_name.modifiers |= modifiers.WORDS[self.symbol().name]
        self.advance()

    def layout(self) -> list[Attribute]:
        self.advance()
        self.expect(tk.LEFT_PAREN)
        attributes: list[Attribute] = []
        while self.kind != tk.RIGHT_PAREN:
            at = self.at()
            key = self.word().name.lower()
            attribute = Attribute(at, "vk::" + key, [])
            if self.accept(tk.ASSIGN):
                if not re.fullmatch(kw.LAYOUT_KEYS, key):
                    self.fail(at, f"unknown layout qualifier '{key}'")
                attribute.arguments.append(self.assignment())
            attributes.append(attribute)
            if not self.accept(tk.COMMA):
                break
        self.expect(tk.RIGHT_PAREN)
        return attributes

    def dimensions(self) -> list[Dimension]:
        if self.kind != tk.LEFT_BRACKET:
            return NO_DIMENSIONS
        dimensions: list[Dimension] = []
        while self.kind == tk.LEFT_BRACKET and self.peek() != tk.LEFT_BRACKET:
            at = self.advance()
            dimensions.append(Dimension(at, self.subscript()))
            if len(dimensions) > limits.NESTING:
                self.too_deep("arrays")
        return dimensions

    # Expressions.

    def has_suffix(self, suffix: str, is_float: bool) -> bool:
        return suffix in (_FLOAT_SUFFIXES if is_float else _INTEGER_SUFFIXES)

    def is_path(self) -> bool:
        """Whether more than the current identifier belongs to the name."""
        following = self.peek()
        return following == tk.SCOPE or (
            following == tk.LESS and self._opens_arguments(self.index + 1)
        )

    def named(self) -> Expression:
        if self.is_path():
            return self.path()
        symbol = self.symbol()
        return Name(self.advance(), symbol)

    def parenthesized(self) -> Expression:
        if self.peek() >= tk.IDENTIFIER and self._is_cast():
            at = self.advance()
            type_name = self.abstract_type()
            self.expect(tk.RIGHT_PAREN)
            return tree.Cast(at, type_name, self.nested_unary())
        return super().parenthesized()

    def _is_cast(self) -> bool:
        end = self._after_type(self.index + 1)
        if end >= 0:
            return self.kind_at(end) == tk.RIGHT_PAREN
        # Before an operand, even an unknown name can only be meant as a type.
        is_lone = self.kind_at(self.index + 2) == tk.RIGHT_PAREN
        after = self.kind_at(self.index + 3)
        return is_lone and tk.SMALL_INTEGER <= after <= tk.IDENTIFIER

    def other_primary(self) -> Expression:
        kind = self.kind
        if kind == tk.SCOPE or kind == kw.OPERATOR:
            return self.path()
        if kind == kw.SIZEOF:
            return self._size_of()
        if kind == tk.QUALIFIER or kind == kw.DECLTYPE:
            return self.type_name()
        if kind == tk.LEFT_BRACE:
            return self.initializer()
        if kind == tk.CHARACTER:
            text = literals.unquote(self.symbol().name)
            if len(text) == 1:
                return IntegerLiteral(self.advance(), ord(text), "", True)
        self.expected("an expression")

    def _size_of(self) -> Expression:
        at = self.advance()
        if not self.accept(tk.LEFT_PAREN):
            return tree.SizeOf(at, self.nested_unary())
        operand = self.type_or_expression()
        self.expect(tk.RIGHT_PAREN)
        return tree.SizeOf(at, operand)

    def member(self, base: Expression) -> Expression:
        at = self.at()
        if self.kind == kw.TEMPLATE or self.kind == kw.OPERATOR or self.peek() == tk.SCOPE:
            return tree.PathMember(at, base, self.path())
        name = self.name()
        if self.kind == tk.LESS and (name.name in ("Load", "Store") or self.role(name) == GENERIC):
            close = self._closing_angle(self.index)
            if close >= 0 and self.kind_at(close + 1) == tk.LEFT_PAREN:
                path = Path(at, None, name)
                path.arguments = self._template_arguments()
                return tree.PathMember(at, base, path)
        return Member(at, base, name)
