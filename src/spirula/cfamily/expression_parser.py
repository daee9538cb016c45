"""The grammar of expressions, by precedence climbing."""

from __future__ import annotations

from mypy_extensions import i64

from spirula.cfamily import literals, tree
from spirula.cfamily import tokens as tk
from spirula.cfamily.preprocessor import Preprocessed
from spirula.cfamily.reader import TokenReader
from spirula.cfamily.tree import NO_ATTRIBUTES, Attribute, Expression
from spirula.source import limits
from spirula.source.report import Report


class ExpressionParser(TokenReader):
    def __init__(self, preprocessed: Preprocessed, report: Report) -> None:
        super().__init__(preprocessed, report)
        self.depth: i64 = -2
        """A statement's own expression and the right side of its `=` are in no bracket."""
        self.operator_depth: i64 = 0
        self.has_hexadecimal_floats = False

    # What a language may change.

    def named(self) -> Expression:
        """The expression that starts with the current identifier."""
        symbol = self.symbol()
        return tree.Name(self.advance(), symbol)

    def parenthesized(self) -> Expression:
        self.advance()
        inner = self.expression()
        self.expect(tk.RIGHT_PAREN)
        return inner

    def other_primary(self) -> Expression:
        self.expected("an expression")

    def member(self, base: Expression) -> Expression:
        """What follows a `.`."""
        at = self.at()
        return tree.Member(at, base, self.name())

    def has_suffix(self, suffix: str, is_float: bool) -> bool:
        raise NotImplementedError

    def number(self) -> Expression:
        symbol = self.symbol()
        at = self.advance()
        literal = literals.number(at, symbol.spelling)
        if literal is not None and self.has_valid_suffix(literal):
            return literal
        if self.has_hexadecimal_floats:
            exact = literals.hexadecimal_float(at, symbol.name)
            if exact is not None and self.has_valid_suffix(exact):
                return exact
        # The scanner takes a swizzled literal, such as `2.5.xx`, for one number.
        digits, _, letters = symbol.name.rpartition(".")
        if digits and letters and not letters.strip("xrs"):
            scalar = literals.number(at, digits.encode())
            if scalar is not None and self.has_valid_suffix(scalar):
                return tree.Member(at, scalar, self.table.named(letters))
        is_huge = literal is None and len(symbol.name) > 18
        problem = "does not fit in 64 bits" if is_huge else "is not a valid number"
        self.fail(at, f"'{symbol.name}' {problem}")

    def has_valid_suffix(self, literal: Expression) -> bool:
        if isinstance(literal, tree.FloatLiteral):
            return not literal.suffix or self.has_suffix(literal.suffix, True)
        assert isinstance(literal, tree.IntegerLiteral)
        return not literal.suffix or self.has_suffix(literal.suffix, False)

    # The grammar.

    def enter(self) -> None:
        self.depth += 1
        if self.depth > limits.NESTING:
            self.too_deep("expressions")

    def expression(self) -> Expression:
        first = self.assignment()
        if self.kind != tk.COMMA:
            return first
        comma = tree.Comma(self.at(), [first])
        while self.accept(tk.COMMA):
            comma.operands.append(self.assignment())
        return comma

    def assignment(self) -> Expression:
        self.enter()
        result = self.unary()
        if self.kind >= tk.PLUS and self.kind <= tk.XOR:
            result = self.operators(result, 1)
        kind = self.kind
        if kind == tk.QUESTION:
            at = self.advance()
            if_true = self.expression()
            self.expect(tk.COLON)
            result = tree.Conditional(at, result, if_true, self.assignment())
        elif kind >= tk.ASSIGN and kind <= tk.LAST_ASSIGNMENT:
            at = self.advance()
            op = kind if kind == tk.ASSIGN else kind - tk.COMPOUND
            result = tree.Assignment(at, op, result, self.assignment())
        self.depth -= 1
        return result

    def operators(self, left: Expression, lowest: i64) -> Expression:
        """Apply to `left` the binary operators that bind at least as tightly as `lowest`."""
        precedences = tk.PRECEDENCE
        chain: tree.Binary | None = None
        while True:
            op = self.kind
            precedence: i64 = precedences[op]
            if precedence < lowest:
                return left if chain is None else chain
            at = self.advance()
            right = self.unary()
            if precedences[self.kind] > precedence:
                self.operator_depth += 1
                if self.operator_depth > limits.NESTING:
                    self.too_deep("expressions")
                right = self.operators(right, precedence + 1)
                self.operator_depth -= 1
            if chain is None:
                chain = tree.Binary(at, op, left, right)
            elif chain.steps is None:
                chain.steps = [tree.Step(at, op, right)]
            else:
                chain.steps.append(tree.Step(at, op, right))

    def unary(self) -> Expression:
        kind = self.kind
        if kind == tk.IDENTIFIER:
            result = self.named()
        elif kind == tk.NUMBER:
            result = self.number()
        elif kind == tk.SMALL_INTEGER:
            value = self.token >> tk.PAYLOAD_SHIFT & tk.PAYLOAD_MASK
            result = tree.IntegerLiteral(self.advance(), value, "", True)
        elif kind == tk.LEFT_PAREN:
            result = self.parenthesized()
        elif kind >= tk.NOT and kind <= tk.MINUS:
            return self._prefixed(kind)
        elif kind == tk.TRUE or kind == tk.FALSE:
            result = tree.BoolLiteral(self.advance(), kind == tk.TRUE)
        elif kind == tk.STRING:
            return self._string()
        else:
            result = self.other_primary()
        return self.postfixes(result)

    def nested_unary(self) -> Expression:
        self.enter()
        operand = self.unary()
        self.depth -= 1
        return operand

    def _prefixed(self, kind: i64) -> Expression:
        at = self.advance()
        if kind == tk.INCREMENT or kind == tk.DECREMENT:
            return tree.Increment(at, _stepping(kind), self.nested_unary(), False)
        return tree.Unary(at, kind, self.nested_unary())

    def _string(self) -> Expression:
        at = self.at()
        parts: list[str] = []
        while self.kind == tk.STRING:
            if literals.has_empty_escape(self.symbol().name):
                self.complain(self.at(), "'\\x' needs hexadecimal digits")
            parts.append(literals.unquote(self.symbol().name))
            self.advance()
        return tree.StringLiteral(at, "".join(parts))

    def postfixes(self, result: Expression) -> Expression:
        count: i64 = 0
        while True:
            kind = self.kind
            if kind == tk.DOT:
                self.advance()
                result = self.member(result)
            elif kind == tk.LEFT_PAREN:
                result = tree.Call(result.at, result, self.arguments())
            elif kind == tk.LEFT_BRACKET:
                at = self.advance()
                result = tree.Index(at, result, self.subscript())
            elif kind == tk.INCREMENT or kind == tk.DECREMENT:
                result = tree.Increment(self.advance(), _stepping(kind), result, True)
            else:
                return result
            count += 1
            if count > 2 and self.depth + count > 2 * limits.NESTING:
                self.too_deep("expressions")

    def subscript(self) -> Expression | None:
        """What follows a `[`."""
        index = None if self.kind == tk.RIGHT_BRACKET else self.expression()
        self.expect(tk.RIGHT_BRACKET)
        return index

    def arguments(self) -> list[Expression]:
        self.advance()
        arguments: list[Expression] = []
        if self.kind != tk.RIGHT_PAREN:
            arguments.append(self.assignment())
            while self.accept(tk.COMMA):
                arguments.append(self.assignment())
        self.expect(tk.RIGHT_PAREN)
        return arguments

    def initializer(self) -> Expression:
        if self.kind != tk.LEFT_BRACE:
            return self.assignment()
        self.enter()
        result = tree.InitializerList(self.advance(), [])
        while self.kind != tk.RIGHT_BRACE:
            result.items.append(self.initializer())
            if not self.accept(tk.COMMA):
                break
        self.expect(tk.RIGHT_BRACE)
        self.depth -= 1
        return result

    def attributes(self) -> list[Attribute]:
        """Any number of `[a(x)]` and `[[a::b(x), c]]`."""
        if self.kind != tk.LEFT_BRACKET:
            return NO_ATTRIBUTES
        attributes: list[Attribute] = []
        while self.accept(tk.LEFT_BRACKET):
            is_doubled = self.accept(tk.LEFT_BRACKET)
            while self.kind != tk.RIGHT_BRACKET:
                attributes.append(self._attribute())
                if not self.accept(tk.COMMA):
                    break
            self.expect(tk.RIGHT_BRACKET)
            if is_doubled:
                self.expect(tk.RIGHT_BRACKET)
        return attributes

    def _attribute(self) -> Attribute:
        at = self.at()
        name = self.word().name
        while self.accept(tk.SCOPE):
            name += "::" + self.word().name
        return Attribute(at, name, self.arguments() if self.kind == tk.LEFT_PAREN else [])


def _stepping(kind: i64) -> i64:
    return tk.PLUS if kind == tk.INCREMENT else tk.MINUS
