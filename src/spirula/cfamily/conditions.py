"""The integer expressions of `#if`, `#elif` and `#line`."""

from __future__ import annotations

from typing import Final, NoReturn, final

from mypy_extensions import i64

from spirula.cfamily import literals
from spirula.cfamily import tokens as tk
from spirula.cfamily.macros import Expander
from spirula.cfamily.tree import IntegerLiteral
from spirula.source import limits

_SIGN: Final = 1 << 63
_MASK: Final = (1 << 64) - 1


class _MalformedError(Exception):
    pass


@final
class Evaluator:
    """Reads from the expander's current line. Values have 64 bits, signed unless a literal says."""

    def __init__(self, expander: Expander) -> None:
        self._expander = expander
        self.token = expander.next_expanded()
        """The first token that is not read yet."""
        self._is_unsigned = False
        self._depth: i64 = 0

    def evaluate(self) -> int | None:
        """The value of the next expression, or None after an error."""
        try:
            return self._conditional(True)
        except _MalformedError:
            return None

    def _advance(self) -> None:
        self.token = self._expander.next_expanded()

    def _fail(self, text: str) -> NoReturn:
        self._expander.report.error(tk.position_of(self.token), text)
        raise _MalformedError

    def _expect(self, kind: i64) -> None:
        if tk.kind_of(self.token) != kind:
            self._fail(f"expected '{tk.SPELLINGS[kind]}' in this directive")
        self._advance()

    def _conditional(self, is_live: bool) -> int:
        """Where not `is_live`, the value does not count, and so cannot be at fault."""
        value = self._binary(1, is_live)
        if tk.kind_of(self.token) != tk.QUESTION:
            return value
        self._enter()
        if_true = self._conditional(is_live and value != 0)
        self._expect(tk.COLON)
        if_false = self._conditional(is_live and value == 0)
        self._depth -= 1
        return if_true if value else if_false

    def _enter(self) -> None:
        self._depth += 1
        if self._depth > limits.NESTING:
            self._fail(f"this expression nests deeper than the limit of {limits.NESTING}")
        self._advance()

    def _binary(self, lowest: i64, is_live: bool) -> int:
        left = self._unary(is_live)
        while True:
            op = tk.kind_of(self.token)
            precedence: i64 = tk.PRECEDENCE[op]
            if precedence < lowest:
                return left
            is_unsigned = self._is_unsigned
            is_decided = (op == tk.AND and left == 0) or (op == tk.OR and left != 0)
            self._advance()
            right = self._binary(precedence + 1, is_live and not is_decided)
            if right == 0 and (op == tk.SLASH or op == tk.PERCENT):
                if is_live:
                    self._fail("division by zero in this directive")
                right = 1
            if op != tk.SHIFT_LEFT and op != tk.SHIFT_RIGHT:
                is_unsigned = is_unsigned or self._is_unsigned
            if is_unsigned:
                left, right = left & _MASK, right & _MASK
            self._is_unsigned = is_unsigned and op < tk.LESS
            left = self._wrapped(_apply(op, left, right))

    def _wrapped(self, value: int) -> int:
        if value == 0 or value == 1:
            return value
        return value & _MASK if self._is_unsigned else (value + _SIGN & _MASK) - _SIGN

    def _unary(self, is_live: bool) -> int:
        kind = tk.kind_of(self.token)
        if kind == tk.LEFT_PAREN:
            self._enter()
            value = self._conditional(is_live)
            self._expect(tk.RIGHT_PAREN)
        elif kind == tk.NOT:
            self._enter()
            value = int(self._unary(is_live) == 0)
            self._is_unsigned = False
        elif kind in (tk.PLUS, tk.MINUS, tk.TILDE):
            self._enter()
            value = self._unary(is_live)
            value = self._wrapped(value if kind == tk.PLUS else -value - (kind == tk.TILDE))
        else:
            value = self._operand(kind, is_live)
            self._advance()
            return value
        self._depth -= 1
        return value

    def _operand(self, kind: i64, is_live: bool) -> int:
        expander = self._expander
        self._is_unsigned = False
        if kind == tk.SMALL_INTEGER:
            return tk.payload_of(self.token)
        if kind >= tk.IDENTIFIER:
            name = expander.symbol_of(self.token).name
            if name == "defined":
                return int(self._defined())
            if is_live and not expander.rules.undefined_is_zero:
                self._fail(f"'{name}' is not a macro")
            return int(kind == tk.TRUE and not expander.rules.is_strict)
        if kind == tk.NUMBER:
            literal = literals.number(0, expander.symbol_of(self.token).spelling)
            if isinstance(literal, IntegerLiteral) and not literal.suffix.strip("ul"):
                self._is_unsigned = "u" in literal.suffix or literal.value >= _SIGN
                return literal.value
        if kind == tk.CHARACTER and not expander.rules.is_strict:
            text = literals.unquote(expander.spell(self.token))
            if len(text) == 1:
                return ord(text)
        self._fail("expected an integer in this directive")

    def _defined(self) -> bool:
        expander = self._expander
        self.token = expander.next_raw()
        is_bracketed = tk.kind_of(self.token) == tk.LEFT_PAREN
        if is_bracketed:
            self.token = expander.next_raw()
        if tk.kind_of(self.token) < tk.IDENTIFIER:
            self._fail("expected a macro's name after 'defined'")
        is_defined = expander.symbol_of(self.token).macro is not None
        if is_bracketed:
            self.token = expander.next_raw()
            if tk.kind_of(self.token) != tk.RIGHT_PAREN:
                self._fail("expected ')' after the macro's name")
        return is_defined


def _apply(op: i64, left: int, right: int) -> int:
    if op == tk.AND:
        return int(left != 0 and right != 0)
    if op == tk.OR:
        return int(left != 0 or right != 0)
    if op == tk.XOR:
        return int((left != 0) != (right != 0))
    if op == tk.EQUAL or op == tk.NOT_EQUAL:
        return int((left == right) == (op == tk.EQUAL))
    if op == tk.LESS or op == tk.GREATER_EQUAL:
        return int((left < right) == (op == tk.LESS))
    if op == tk.GREATER or op == tk.LESS_EQUAL:
        return int((left > right) == (op == tk.GREATER))
    if op == tk.PLUS or op == tk.MINUS:
        return left + right if op == tk.PLUS else left - right
    if op == tk.STAR:
        return left * right
    if op == tk.SLASH or op == tk.PERCENT:
        quotient = abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
        return quotient if op == tk.SLASH else left - quotient * right
    if op == tk.SHIFT_LEFT or op == tk.SHIFT_RIGHT:
        return left << (right & 63) if op == tk.SHIFT_LEFT else left >> (right & 63)
    if op == tk.AMPERSAND:
        return left & right
    return left | right if op == tk.BAR else left ^ right
