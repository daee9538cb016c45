"""Directives, and the loop that turns a file and its includes into one run of tokens."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from spirula.cfamily import tokens as tk
from spirula.cfamily.conditions import Evaluator
from spirula.cfamily.includes import Header, Headers, too_much_source
from spirula.cfamily.lexer import Lexer
from spirula.cfamily.literals import unquote
from spirula.cfamily.macros import NO_PARAMETERS, Computed, Expander, Macro
from spirula.cfamily.rules import Rules
from spirula.cfamily.tree import Directive
from spirula.options.record import Options
from spirula.source import limits
from spirula.source.characters import stray_character
from spirula.source.files import SourceFile
from spirula.source.report import Report
from spirula.source.symbols import Symbol, SymbolTable

COMMAND_LINE: Final = "<command line>"
_LOOKAHEAD: Final = 4
_DIRECTIVES: Final = "define undef if ifdef ifndef elif else endif include line error warning"


@final
class Preprocessed:
    """`tokens` closes with several ENDs. `directives[i]` stood before `tokens[places[i]]`."""

    def __init__(
        self,
        tokens: vec[i64],
        table: SymbolTable,
        directives: list[Directive],
        places: list[int],
    ) -> None:
        self.tokens = tokens
        self.table = table
        self.symbols = table.symbols
        self.directives = directives
        self.places = places


def preprocess(file: SourceFile, rules: Rules, options: Options, report: Report) -> Preprocessed:
    return _Preprocessor(file, rules, options, report).run()


@final
class _Conditional:
    def __init__(self, at: i64) -> None:
        self.at = at
        self.is_taken = False
        self.has_else = False
        self.guard: Symbol | None = None
        """Set while this may be the `#ifndef` that encloses its whole file."""


@final
class _Reading:
    """A file that is open."""

    def __init__(self, lexer: Lexer, header: Header, events: i64) -> None:
        self.lexer = lexer
        self.header = header
        self.conditionals: list[_Conditional] = []
        self.guard: Symbol | None = None
        self.events = events
        """The count of tokens and directives when it was opened; later, when its guard closed."""


@final
class _Preprocessor(Expander):
    def __init__(self, file: SourceFile, rules: Rules, options: Options, report: Report) -> None:
        super().__init__(file, rules, report)
        main = Header(file.path, file.data)
        self._options = options
        self._headers = Headers(main, options, report)
        self._reading = _Reading(self.lexer, main, 0)
        self._suspended: list[_Reading] = []
        self._directives: list[Directive] = []
        self._places: list[int] = []
        self._directive_count: i64 = 0

    def run(self) -> Preprocessed:
        output = self.output
        self._read_options_after_version()
        while True:
            token = self.next_of_interest()
            kind = token & tk.KIND_MASK
            if kind > tk.STRAY:
                output.push(token)
            elif kind == tk.DIRECTIVE:
                self.directive(token >> tk.POSITION_SHIFT)
            elif kind == tk.STRAY:
                self.report.error(tk.position_of(token), _stray(self.spell(token)))
            elif not self._close_file():
                break
        if output.size > limits.TOKENS:
            self.report.fatal(tk.position_of(output.items[limits.TOKENS]), limits.TOO_MANY_TOKENS)
        last = output.items[output.size - 1] if output.size else token
        for _ in range(_LOOKAHEAD):
            output.push(tk.pack(tk.END, 0, tk.position_of(last)))
        return Preprocessed(output.items, self.rules.symbols, self._directives, self._places)

    def _read_options_after_version(self) -> None:
        """Have the options' macros and preamble read next, but after a leading `#version`."""
        options = self._options
        if not (options.defines or options.undefines or options.preamble):
            return
        first = self.lexer.next()
        if tk.kind_of(first) == tk.DIRECTIVE and self.spell(self.lexer.next()) == "version":
            self.lexer.offset = tk.position_of(first) - self.lexer.file.base + 1
            self.directive(tk.position_of(first))
        else:
            self.lexer.offset = 0
        # The space keeps a value's last backslash from joining the next line to it.
        lines = [f"#define {name} {text} \n" for name, text in options.defines.items()]
        lines += [f"#undef {name}\n" for name in options.undefines]
        file = self.report.sources.add_file(COMMAND_LINE, "".join(lines) + options.preamble)
        self._open_file(file, Header(self.lexer.file.path, file.data))

    def _events(self) -> i64:
        return self.output.size + self._directive_count

    def _open_file(self, file: SourceFile, header: Header) -> None:
        self._suspended.append(self._reading)
        self.lexer = Lexer(file, self.rules.symbols, self.report)
        self._reading = _Reading(self.lexer, header, self._events())

    def _close_file(self) -> bool:
        """Go back to the including file, if there is one."""
        reading = self._reading
        for conditional in reading.conditionals:
            self.report.error(conditional.at, "this conditional has no '#endif'")
        if reading.events == self._events():
            reading.header.guard = reading.guard
        if not self._suspended:
            return False
        self._reading = self._suspended.pop()
        self.lexer = self._reading.lexer
        return True

    def directive(self, at: i64) -> None:
        lexer = self.lexer
        lexer.in_directive = True
        self._directive_count += 1
        token = lexer.next()
        name = self.spell(token)
        if name == "define":
            self._define()
        elif name == "if" or name == "ifdef" or name == "ifndef":
            self._open_conditional(at, name)
        elif name == "endif" or name == "else" or name == "elif":
            if not self._continue_conditional(at, name):
                self._skip_group()
        elif name == "include":
            self._include(at)
        elif name == "undef":
            self._undefine()
        elif name in self.rules.own_directives:
            self._hand_over(at, name)
        elif name == "line":
            self._line(at)
        elif name == "error":
            self.report.error(at, f"#error {lexer.rest_of_line()}")
        elif name == "warning":
            self.report.warning(at, f"#warning {lexer.rest_of_line()}", "#warnings")
        elif name:
            known = _DIRECTIVES.split() + self.rules.own_directives
            self.report.unknown(tk.position_of(token), "directive", name, known)
            lexer.skip_line()
        lexer.in_directive = False

    def _complain(self, at: i64, text: str, name: str) -> None:
        if self.rules.is_strict:
            self.report.error(at, text)
        else:
            self.report.warning(at, text, name)

    def _end_line(self, following: i64, name: str) -> None:
        if following & tk.KIND_MASK != tk.END:
            text = f"unexpected '{self.spell(following)}' at the end of '#{name}'"
            self._complain(tk.position_of(following), text, "extra-tokens")
            self.drop_line()

    def _malformed(self, token: i64, expected: str) -> None:
        self.report.error(tk.position_of(token), f"expected {expected}")
        self.drop_line()

    # Macros.

    def _changeable_macro(self, token: i64) -> Symbol | None:
        if token & tk.KIND_MASK < tk.IDENTIFIER:
            self._malformed(token, "a macro's name")
            return None
        symbol = self.symbol_of(token)
        prefix = self.rules.reserved_prefix
        is_reserved = symbol.name == "defined" or (
            prefix != ""
            and (symbol.name.startswith(prefix) or isinstance(symbol.macro, Computed))
            and symbol.name != "VULKAN"
        )
        if is_reserved and self.lexer.file.path != COMMAND_LINE:
            self.report.error(tk.position_of(token), f"the macro name '{symbol.name}' is reserved")
            self.drop_line()
            return None
        return symbol

    def _define(self) -> None:
        lexer = self.lexer
        name = self.next_raw()
        symbol = self._changeable_macro(name)
        if symbol is None:
            return
        macro = Macro(name >> tk.POSITION_SHIFT, lexer.file, 0, 0, NO_PARAMETERS)
        if lexer.data[lexer.offset] == ord("(") and not self._read_parameters(macro):
            return
        macro.start = lexer.offset
        lexer.skip_line()
        macro.end = lexer.offset
        earlier = symbol.macro
        if isinstance(earlier, Macro) and not self.is_same(earlier, macro):
            text = f"macro '{symbol.name}' is defined again, differently"
            self._complain(macro.at, text, "macro-redefined")
            self.report.messages[-1].note(earlier.at, "it was defined here")
        symbol.macro = macro

    def _read_parameters(self, macro: Macro) -> bool:
        macro.parameters = []
        self.lexer.offset += 1
        token = self.next_raw()
        if token & tk.KIND_MASK == tk.RIGHT_PAREN:
            return True
        while True:
            if token & tk.KIND_MASK == tk.ELLIPSIS:
                macro.parameters.append(self.rules.symbols.named("__VA_ARGS__"))
            elif token & tk.KIND_MASK < tk.IDENTIFIER or self.symbol_of(token) in macro.parameters:
                self._malformed(token, "a new name for this parameter")
                return False
            elif len(macro.parameters) >= limits.PARAMETERS * 4:
                self._malformed(token, f"no more than {limits.PARAMETERS * 4} parameters")
                return False
            else:
                macro.parameters.append(self.symbol_of(token))
                token = self.next_raw()
            if token & tk.KIND_MASK == tk.ELLIPSIS:
                macro.is_variadic = True
                token = self.next_raw()
            if token & tk.KIND_MASK == tk.RIGHT_PAREN:
                return True
            if token & tk.KIND_MASK != tk.COMMA or macro.is_variadic:
                self._malformed(token, "')' after the macro's parameters")
                return False
            token = self.next_raw()

    def _undefine(self) -> None:
        symbol = self._changeable_macro(self.next_raw())
        if symbol is not None:
            symbol.macro = None
            self._end_line(self.next_raw(), "undef")

    # Conditionals.

    def _open_conditional(self, at: i64, name: str) -> None:
        reading = self._reading
        conditional = _Conditional(at)
        reading.conditionals.append(conditional)
        if name == "if":
            conditional.is_taken = self._condition(name)
        else:
            token = self.next_raw()
            if token & tk.KIND_MASK < tk.IDENTIFIER:
                self._malformed(token, "a macro's name")
            else:
                symbol = self.symbol_of(token)
                conditional.is_taken = (symbol.macro is not None) == (name == "ifdef")
                if name == "ifndef" and reading.events + 1 == self._events():
                    conditional.guard = symbol
                self._end_line(self.next_raw(), name)
        if not conditional.is_taken:
            self._skip_group()

    def _condition(self, name: str) -> bool:
        evaluator = Evaluator(self)
        value = evaluator.evaluate()
        if value is None:
            self.drop_line()
            return False
        self._end_line(evaluator.token, name)
        return value != 0

    def _continue_conditional(self, at: i64, name: str) -> bool:
        """`#elif`, `#else` or `#endif`. Returns whether the text after it counts."""
        reading = self._reading
        if not reading.conditionals:
            self.report.error(at, f"'#{name}' has no '#if'")
            self.drop_line()
            return True
        conditional = reading.conditionals[-1]
        if name != "elif":
            self._end_line(self.next_raw(), name)
        if name == "endif":
            reading.conditionals.pop()
            if conditional.guard is not None:
                reading.guard = conditional.guard
                reading.events = self._events()
            return True
        if conditional.has_else:
            self.report.error(at, f"'#{name}' comes after '#else'")
        conditional.guard = None
        conditional.has_else = name == "else"
        if conditional.is_taken:
            return False
        conditional.is_taken = name == "else" or self._condition(name)
        return conditional.is_taken

    def _skip_group(self) -> None:
        lexer = self.lexer
        depth: i64 = 0
        while lexer.skip_to_directive():
            at = lexer.position() - 1
            if lexer.data[lexer.offset] == ord("d"):
                continue
            name = self.spell(lexer.next())
            if name == "if" or name == "ifdef" or name == "ifndef":
                depth += 1
            elif depth > 0:
                if name == "endif":
                    depth -= 1
            elif (name == "endif" or name == "else" or name == "elif") and (
                self._continue_conditional(at, name)
            ):
                return

    # Files and lines.

    def _include(self, at: i64) -> None:
        name = self.lexer.header_name() or self._computed_header_name()
        if len(name) < 3 or name[0] + name[-1] not in ('""', "<>"):
            self._malformed(tk.pack(tk.END, 0, at), "\"file\" or <file> after '#include'")
            return
        self._end_line(self.next_raw(), "include")
        if self.rules.include_refusal:
            self.report.fatal(at, self.rules.include_refusal)
        includers = [reading.header.path for reading in [*self._suspended, self._reading]]
        header = self._headers.find(name[1:-1], name[0] == "<", includers[::-1], at)
        if header is None:
            self.report.fatal(at, f"cannot find the included file '{name[1:-1]}'")
        if header.is_spent():
            return
        if len(self._suspended) >= limits.INCLUDE_DEPTH:
            self.report.fatal(at, _too_deep(includers, header.path))
        sources = self.report.sources
        self._open_file(sources.add_text(header.path, header.data, at), header)
        if sources.total_size + 256 * len(sources.files) > limits.SOURCE_BYTES:
            too_much_source(self.report, at)

    def _computed_header_name(self) -> str:
        words: list[str] = []
        token = self.next_expanded()
        while tk.kind_of(token) != tk.END:
            words.append(self.spell(token))
            token = self.next_expanded()
        return "".join(words)

    def _line(self, at: i64) -> None:
        evaluator = Evaluator(self)
        line = evaluator.evaluate()
        path: str | None = None
        if line is not None and tk.kind_of(evaluator.token) == tk.STRING:
            spelling = self.spell(evaluator.token)
            path = spelling[1:-1] if self.rules.numbered_files else unquote(spelling)
            evaluator.token = self.next_expanded()
        elif line is not None and self.rules.numbered_files and evaluator.token & tk.KIND_MASK:
            self.file_number = max(evaluator.evaluate() or 0, 0)
        if line is None:
            self.drop_line()
            return
        self._end_line(evaluator.token, "line")
        if not 0 <= line < 1 << 31:
            self.report.error(at, f"'#line' cannot set the line to {line}")
            return
        self.lexer.file.renumber(self.lexer.offset + 1, line + self.rules.line_bias, path)

    def _hand_over(self, at: i64, name: str) -> None:
        words: list[str] = []
        token = self.lexer.next()
        while token & tk.KIND_MASK != tk.END:
            words.append(self.spell(token))
            token = self.lexer.next()
        if name == "pragma" and words == ["once"]:
            self._reading.header.is_once = True
            return
        directive = Directive(at, name, words)
        self._directives.append(directive)
        self._places.append(self.output.size)
        self.rules.obey(directive, self._events() == 1)


def _too_deep(includers: list[str], path: str) -> str:
    text = f"includes nest deeper than the limit of {limits.INCLUDE_DEPTH}"
    if path not in includers:
        return text
    cycle = includers[len(includers) - 1 - includers[::-1].index(path) :]
    return f"{text}, in the cycle {' -> '.join([*cycle, path])}"


def _stray(character: str) -> str:
    if character in "\"'":
        return "this quote is never closed"
    return stray_character(character)
