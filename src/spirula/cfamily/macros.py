"""Macro expansion.

What a macro expands to is pushed, last token first, on a stack that is read before the file is.
Under it lies a MACRO_END token, on whose way out the macro may expand again.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64, mypyc_attr

from spirula.cfamily import tokens as tk
from spirula.cfamily.lexer import Lexer
from spirula.cfamily.literals import quote
from spirula.cfamily.rules import Rules
from spirula.cfamily.tokens import TokenBuffer
from spirula.source import limits
from spirula.source.files import SourceFile
from spirula.source.report import Report
from spirula.source.symbols import Expansion, Symbol

NO_PARAMETERS: Final[list[Symbol]] = []
"""Marks, by its identity, a macro that is not function-like."""

_NO_TOKENS: Final = vec[i64]()
_CHANGING: Final = ("__LINE__", "__FILE__", "__COUNTER__")
_NOT_YET: Final = -1
_FLAGS_AND_POSITION: Final = tk.POSITION_LIMIT << tk.POSITION_SHIFT | tk.SPACED


@final
@mypyc_attr(acyclic=True)
class Macro(Expansion):
    """Most macros are never used, so the text at `start..end` is scanned only when one is."""

    def __init__(
        self, at: i64, file: SourceFile, start: i64, end: i64, parameters: list[Symbol]
    ) -> None:
        self.at = at
        self.file = file
        self.start = start
        self.end = end
        self.parameters = parameters
        self.is_variadic = False
        self.is_active = False
        self.is_scanned = False
        self.is_verbatim = True
        """It has no parameter to replace and nothing to paste."""
        self.body = _NO_TOKENS


@final
class Computed(Expansion):
    """A macro that the compiler defines. With no `text` it is one of `_CHANGING`."""

    def __init__(self, text: str) -> None:
        self.text = text


class Expander:
    """Gives the tokens of `lexer` with their macros expanded."""

    def __init__(self, file: SourceFile, rules: Rules, report: Report) -> None:
        self.rules = rules
        self._counter = 0
        self.report = report
        self.symbols = rules.symbols.symbols
        self.lexer = Lexer(file, rules.symbols, report)
        self.output = TokenBuffer(min(file.size * 2 // 5, limits.TOKENS))
        """The result. Expansions are put together past its end."""
        self.file_number = 0
        self._pending = TokenBuffer()
        self._arguments = TokenBuffer()
        # Four words for each argument of each open call: its range in `_arguments`, and in
        # `output` once it is expanded.
        self._ranges = TokenBuffer()
        self._depth: i64 = 0
        self._budget: i64 = limits.EXPANDED_TOKENS

    def directive(self, at: i64) -> None:
        """Carry out the directive whose `#` was just read."""
        raise NotImplementedError

    def next_raw(self) -> i64:
        pending = self._pending
        while pending.size != 0:
            pending.size -= 1
            token = pending.items[pending.size]
            if token & tk.KIND_MASK != tk.MACRO_END:
                return token
            macro = self.symbols[token >> tk.PAYLOAD_SHIFT].macro
            if isinstance(macro, Macro):
                macro.is_active = False
        return self._predefined(self.lexer.next())

    def next_of_interest(self) -> i64:
        """As `next_expanded`, but tokens that need nothing done may go to `output` unseen."""
        if self._pending.size == 0:
            self._pending.push(self._predefined(self.lexer.scan(self.output)))
        return self.next_expanded()

    def next_expanded(self) -> i64:
        while True:
            token = self.next_raw()
            if token & tk.KIND_MASK < tk.IDENTIFIER:
                return token
            macro = self.symbols[token >> tk.PAYLOAD_SHIFT & tk.PAYLOAD_MASK].macro
            if macro is None or token & tk.PAINTED:
                return token
            if not isinstance(macro, Macro):
                assert isinstance(macro, Computed)
                return self._computed(token, macro.text)
            if macro.is_active:
                return token | tk.PAINTED
            if not self._expand(token, macro):
                return token

    def drop_line(self) -> None:
        """Forget what is left of a directive."""
        while self._pending.size != 0:
            self.next_raw()
        self.lexer.skip_line()

    def symbol_of(self, token: i64) -> Symbol:
        return self.symbols[token >> tk.PAYLOAD_SHIFT & tk.PAYLOAD_MASK]

    def spell(self, token: i64) -> str:
        return tk.spell(token, self.symbols)

    def is_same(self, one: Macro, other: Macro) -> bool:
        """Whether the two definitions differ in nothing but the amount of white space."""
        if one.parameters != other.parameters or (one.parameters is NO_PARAMETERS) != (
            other.parameters is NO_PARAMETERS
        ):
            return False
        if one.file.data[one.start : one.end] == other.file.data[other.start : other.end]:
            return True
        return self._joined(self._body(one)) == self._joined(self._body(other))

    def _predefined(self, token: i64) -> i64:
        """The token, after defining its macro if that is one of the language's own."""
        if token & tk.KIND_MASK != tk.PREDEFINED:
            return token
        symbol = self.symbol_of(token)
        if symbol.kind == tk.PREDEFINED:
            symbol.kind = tk.IDENTIFIER
            text = "" if symbol.name in _CHANGING else self.rules.predefined(symbol.name)
            if text is not None:
                symbol.macro = Computed(text)
        return token - tk.PREDEFINED + tk.IDENTIFIER

    def _computed(self, token: i64, text: str) -> i64:
        if not text:
            where = self.report.sources.locate(tk.position_of(token))
            if self.symbol_of(token).name == "__LINE__":
                text = str(where.line)
            elif self.symbol_of(token).name == "__COUNTER__":
                text = str(self._counter)
                self._counter += 1
            else:
                text = str(self.file_number) if self.rules.numbered_files else quote(where.path)
        return self._respelt(token, text)

    def _respelt(self, token: i64, text: str) -> i64:
        """The token spelt `text`, in the place of `token`; END if it is not one token."""
        return token & _FLAGS_AND_POSITION | self._predefined(self.lexer.whole_token(text.encode()))

    def _body(self, macro: Macro) -> vec[i64]:
        if not macro.is_scanned:
            macro.is_scanned = True
            macro.body = self._scan_body(macro)
        return macro.body

    def _scan_body(self, macro: Macro) -> vec[i64]:
        lexer = Lexer(macro.file, self.rules.symbols, self.report)
        lexer.offset = macro.start
        lexer.in_directive = True
        body = vec[i64]()
        while True:
            token = lexer.next()
            kind = token & tk.KIND_MASK
            if kind == tk.END:
                return body
            if kind == tk.PASTE:
                macro.is_verbatim = False
            elif kind >= tk.IDENTIFIER:
                token = self._predefined(token)
                number = _index_of(self.symbol_of(token), macro.parameters)
                if number >= 0:
                    macro.is_verbatim = False
                    token = token & _FLAGS_AND_POSITION | number << tk.PAYLOAD_SHIFT | tk.PARAMETER
            body = append(body, token)

    def _expand(self, name: i64, macro: Macro) -> bool:
        """Push the expansion of the macro. False if it is function-like and is not called."""
        arguments_size = self._arguments.size
        first_range = self._ranges.size
        if macro.parameters is not NO_PARAMETERS:
            following = self.next_raw()
            if following & tk.KIND_MASK != tk.LEFT_PAREN:
                self._pending.push(following)
                return False
            if not self._collect_arguments(name, macro):
                self._arguments.size = arguments_size
                self._ranges.size = first_range
                return True
        at = name >> tk.POSITION_SHIFT
        base = macro.file.base
        shift = self.report.sources.add_expansion(base + macro.start, base + macro.end, at)
        if base + macro.end + shift > tk.POSITION_LIMIT:
            self.report.fatal(at, "macros expand to more than the limit of 1 GB of text")
        shift <<= tk.POSITION_SHIFT
        body = self._body(macro)
        if macro.is_verbatim:
            self._push_expansion(name, body, 0, len(body), shift)
        else:
            output = self.output
            output_size = output.size
            self._expand_arguments(at, body, first_range)
            start = output.size
            self._substitute(macro, first_range, shift)
            self._push_expansion(name, output.items, start, output.size, 0)
            output.size = output_size
        self._arguments.size = arguments_size
        self._ranges.size = first_range
        macro.is_active = True
        return True

    def _push_expansion(
        self, name: i64, tokens: vec[i64], start: i64, end: i64, shift: i64
    ) -> None:
        self._spend(name >> tk.POSITION_SHIFT, end - start if end > start else 1)
        pending = self._pending
        pending.push(name & tk.PAYLOAD_MASK << tk.PAYLOAD_SHIFT | tk.MACRO_END)
        index = end - 1
        while index > start:
            pending.push(tokens[index] + shift)
            index -= 1
        if end > start:
            pending.push(tokens[start] + shift & ~tk.SPACED | name & tk.SPACED)

    def _spend(self, at: i64, count: i64) -> None:
        self._budget -= count
        if self._budget < 0:
            limit = f"{limits.EXPANDED_TOKENS:,}"
            self.report.fatal(at, f"macros expand to more than the limit of {limit} tokens")

    def _collect_arguments(self, name: i64, macro: Macro) -> bool:
        arguments = self._arguments
        wanted: i64 = len(macro.parameters)
        count: i64 = 0
        depth: i64 = 0
        start = arguments.size
        while True:
            token = self.next_raw()
            kind = token & tk.KIND_MASK
            if kind == tk.LEFT_PAREN:
                depth += 1
            elif kind == tk.RIGHT_PAREN:
                if depth == 0:
                    break
                depth -= 1
            elif kind == tk.COMMA and depth == 0:
                if count + 1 < wanted or not macro.is_variadic:
                    self._add_argument(start)
                    start = arguments.size
                    count += 1
                    continue
            elif kind == tk.DIRECTIVE:
                self._directive_in_call(token >> tk.POSITION_SHIFT)
                continue
            elif kind == tk.END:
                self._pending.push(token)
                text = f"the arguments of macro '{self.spell(name)}' are never closed"
                self.report.error(tk.position_of(name), text)
                return False
            elif kind >= tk.IDENTIFIER:
                inner = self.symbol_of(token).macro
                if isinstance(inner, Macro) and inner.is_active:
                    token |= tk.PAINTED
            arguments.push(token)
        if count > 0 or wanted > 0 or arguments.size > start:
            self._add_argument(start)
            count += 1
        if macro.is_variadic and count == wanted - 1:
            self._add_argument(arguments.size)
        elif count != wanted:
            plural = "" if wanted == 1 else "s"
            text = f"macro '{self.spell(name)}' takes {wanted} argument{plural}, not {count}"
            self.report.error(tk.position_of(name), text).note(macro.at, "it is defined here")
            return False
        return True

    def _directive_in_call(self, at: i64) -> None:
        self._enter(at)
        self.directive(at)
        self._depth -= 1

    def _enter(self, at: i64) -> None:
        self._depth += 1
        if self._depth > limits.NESTING:
            self.report.fatal(at, f"macro arguments nest deeper than the limit of {limits.NESTING}")

    def _add_argument(self, start: i64) -> None:
        ranges = self._ranges
        ranges.push(start)
        ranges.push(self._arguments.size)
        ranges.push(_NOT_YET)
        ranges.push(_NOT_YET)

    def _expand_arguments(self, at: i64, body: vec[i64], first_range: i64) -> None:
        """Expand, each by itself, the arguments that the body uses apart from `#` and `##`."""
        ranges = self._ranges
        output = self.output
        self._enter(at)
        for index in range(len(body)):
            if body[index] & tk.KIND_MASK != tk.PARAMETER or self._is_operand(body, index):
                continue
            entry = first_range + 4 * tk.payload_of(body[index])
            if ranges.items[entry + 2] != _NOT_YET:
                continue
            ranges.items[entry + 2] = output.size
            self._pending.push(at << tk.POSITION_SHIFT)
            start = ranges.items[entry]
            end = ranges.items[entry + 1]
            while end > start:
                end -= 1
                self._pending.push(self._arguments.items[end])
            token = self.next_expanded()
            while token & tk.KIND_MASK != tk.END:
                output.push(token)
                token = self.next_expanded()
            ranges.items[entry + 3] = output.size
        self._depth -= 1

    def _substitute(self, macro: Macro, first_range: i64, shift: i64) -> None:
        """Append the body to `output`, with its parameters replaced and its pastes made."""
        body = macro.body
        output = self.output
        ranges = self._ranges.items
        count: i64 = len(body)
        operand_start = output.size
        pastes = False
        index: i64 = 0
        while index < count:
            token = body[index] + shift
            kind = token & tk.KIND_MASK
            index += 1
            if kind == tk.PASTE:
                pastes = True
                if index == 1 or index == count:
                    self.report.error(tk.position_of(token), "'##' needs a token on each side")
                continue
            start = output.size
            if kind == tk.PARAMETER:
                number = tk.payload_of(token)
                entry = first_range + 4 * number
                if self._is_operand(body, index - 1):
                    self._append(token, self._arguments, ranges[entry], ranges[entry + 1])
                else:
                    self._append(token, output, ranges[entry + 2], ranges[entry + 3])
                is_rest = macro.is_variadic and number == len(macro.parameters) - 1
                if pastes and is_rest and tk.kind_of(body[index - 3]) == tk.COMMA:
                    # `, ## __VA_ARGS__` drops the comma if there are no such arguments.
                    pastes = False
                    if output.size == start:
                        output.size -= 1
            elif kind == tk.HASH and index < count and tk.kind_of(body[index]) == tk.PARAMETER:
                entry = first_range + 4 * tk.payload_of(body[index])
                text = self._joined(self._arguments.items[ranges[entry] : ranges[entry + 1]])
                self._spend(tk.position_of(token), len(text) // 8)
                output.push(self._respelt(token, quote(text)))
                index += 1
            else:
                output.push(token)
            if not pastes:
                operand_start = start
            elif operand_start < start and start < output.size:
                self._paste(start, token)
            pastes = False

    def _is_operand(self, body: vec[i64], index: i64) -> bool:
        """Whether `#` or `##` takes the token as it is."""
        before = body[index - 1] & tk.KIND_MASK if index > 0 else tk.END
        after = body[index + 1] & tk.KIND_MASK if index + 1 < len(body) else tk.END
        is_pasted = before == tk.PASTE or after == tk.PASTE
        return before == tk.HASH or (is_pasted and not self.rules.pastes_expanded)

    def _append(self, parameter: i64, source: TokenBuffer, start: i64, end: i64) -> None:
        output = self.output
        if end > start:
            output.push(source.items[start] & ~tk.SPACED | parameter & tk.SPACED)
        for index in range(start + 1, end):
            output.push(source.items[index])
        if output.size > 2 * limits.EXPANDED_TOKENS + self.report.sources.total_size:
            self._spend(tk.position_of(parameter), output.size)

    def _paste(self, right: i64, blamed: i64) -> None:
        """Join the tokens before and at `output[right]`."""
        output = self.output
        left = output.items[right - 1]
        text = self.spell(left) + self.spell(output.items[right])
        self._spend(tk.position_of(blamed), len(text) // 8)
        pasted = self._respelt(left, text)
        if pasted & tk.KIND_MASK == tk.END:
            if self.rules.is_strict:
                self.report.error(tk.position_of(blamed), f"pasting gives '{text}', not one token")
            return
        output.items[right - 1] = pasted
        output.size -= 1
        for index in range(right, output.size):
            output.items[index] = output.items[index + 1]

    def _joined(self, tokens: vec[i64]) -> str:
        words: list[str] = []
        for token in tokens:
            if token & tk.SPACED and words:
                words.append(" ")
            is_parameter = token & tk.KIND_MASK == tk.PARAMETER
            words.append(f"${tk.payload_of(token)}" if is_parameter else self.spell(token))
        return "".join(words)


def _index_of(symbol: Symbol, parameters: list[Symbol]) -> i64:
    for index, parameter in enumerate(parameters):
        if parameter is symbol:
            return index
    return -1
