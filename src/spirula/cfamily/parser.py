"""The parser of statements. A language derives from it and adds declarations.

A syntax error is reported and then raised, to be caught at the statement or declaration around
it, which becomes a `Skipped` node.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.cfamily import tokens as tk
from spirula.cfamily import tree
from spirula.cfamily.expression_parser import ExpressionParser
from spirula.cfamily.preprocessor import Preprocessed
from spirula.cfamily.reader import ParseError
from spirula.cfamily.tree import NO_ATTRIBUTES, Attribute, Expression, Statement
from spirula.source import limits
from spirula.source.files import NOWHERE
from spirula.source.report import Report

_NEVER: Final = 1 << 60
_STATEMENTS_AT_ONCE: Final = 128


@final
class _Body:
    """A function's, with the index of its `{` and the scope to close after its `}`."""

    def __init__(self, block: tree.Block, start: i64, scope: i64) -> None:
        self.block = block
        self.start = start
        self.scope = scope


class StatementParser(ExpressionParser):
    def __init__(self, preprocessed: Preprocessed, report: Report) -> None:
        super().__init__(preprocessed, report)
        self.block_depth: i64 = 0
        self.in_function = False
        self.labels_may_nest = False
        self._loop_count: i64 = 0
        self._unfinished: _Body | None = None
        self._skipped_bodies: list[Statement] = []
        """Those that never close may hide global declarations, so they count as such too."""
        self._directives = preprocessed.directives
        self._places = preprocessed.places
        self._directive_count: i64 = 0
        self._next_directive: i64 = self._places[0] if self._places else _NEVER

    # What a language supplies.

    def starts_declaration(self) -> bool:
        raise NotImplementedError

    def declaration(self, attributes: list[Attribute]) -> Statement:
        """A declaration at any level, with its `;`."""
        raise NotImplementedError

    def declared_condition(self) -> Expression:
        raise NotImplementedError

    def open_scope(self) -> i64:
        """For a language that must know its names to parse. `close_scope` gets the result."""
        return 0

    def close_scope(self, mark: i64) -> None:
        pass

    # The grammar.

    def translation_unit(self) -> list[Statement]:
        declarations: list[Statement] = []
        while more := self.next_declarations():
            declarations += more
        return declarations

    def next_declarations(self) -> list[Statement]:
        """The next global declaration, after any directives; nothing at the end.

        A tree that is checked and dropped at once stays in the processor's cache. So a long
        function comes with only its first statements, and `read_on` adds the others.
        """
        while self._unfinished is not None:
            self.read_on(self._unfinished.block)
        declarations, self._skipped_bodies = self._skipped_bodies, []
        while not declarations:
            if self._add_next(declarations, True):
                continue
            if self.kind == tk.END:
                break
            self.complain(self.at(), "this '}' closes nothing")
            self.advance()
        return declarations

    def sequence(self, only_declarations: bool) -> list[Statement]:
        """Statements, up to a `}`, a label or the end."""
        statements: list[Statement] = []
        while self._add_next(statements, only_declarations):
            pass
        return statements

    def _add_next(self, statements: list[Statement], only_declarations: bool) -> bool:
        """False if the sequence ends here."""
        while self.index >= self._next_directive:
            statements.append(self._take_directive())
        kind = self.kind
        if kind == tk.RIGHT_BRACE or kind == tk.END:
            return False
        if (kind == tk.CASE or kind == tk.DEFAULT) and not only_declarations:
            return False
        start = self.index
        depth = self.depth
        operator_depth = self.operator_depth
        block_depth = self.block_depth
        try:
            if not only_declarations:
                statements.append(self.statement())
            elif not self.accept(tk.SEMICOLON):
                statements.append(self.declaration(self.attributes()))
        except ParseError:
            self.depth = depth
            self.operator_depth = operator_depth
            self.block_depth = block_depth
            statements.append(self._recover(start))
        return True

    def _take_directive(self) -> Statement:
        count = self._directive_count + 1
        self._directive_count = count
        self._next_directive = self._places[count] if count < len(self._places) else _NEVER
        return self._directives[count - 1]

    def _recover(self, start: i64) -> Statement:
        """Skip the statement that starts at `start`, to its `;` or its last `}`."""
        skipped = tree.Skipped(tk.position_of(self.tokens[start]), [])
        fault = self.index
        braces: i64 = 0
        in_header = self.kind_at(start) == tk.FOR
        self.seek(start)
        while self.kind != tk.END and (self.kind != tk.RIGHT_BRACE or braces > 0):
            kind = self.kind
            if kind == tk.IDENTIFIER:
                skipped.names.append(self.symbol())
            self.advance()
            if kind == tk.LEFT_BRACE:
                braces += 1
                in_header = False
            elif kind == tk.RIGHT_BRACE:
                braces -= 1
            if braces > 0 or self.index <= fault or self.kind == tk.ELSE:
                continue
            if kind == tk.SEMICOLON and not in_header:
                break
            is_instance = self.kind == tk.IDENTIFIER and self.peek() == tk.SEMICOLON
            if kind == tk.RIGHT_BRACE and self.kind != tk.COMMA and not is_instance:
                break
        return skipped

    def statement(self) -> Statement:
        attributes = self.attributes() if self.kind == tk.LEFT_BRACKET else NO_ATTRIBUTES
        kind = self.kind
        if kind >= tk.IF and kind <= tk.JUMP:
            return self._control(kind, attributes)
        if kind == tk.LEFT_BRACE:
            return self._nested()
        return self._simple(attributes)

    def _simple(self, attributes: list[Attribute]) -> Statement:
        if self.starts_declaration():
            return self.declaration(attributes)
        at = self.at()
        if self.accept(tk.SEMICOLON):
            return tree.Block(at, [], at)
        statement = tree.ExpressionStatement(at, self.expression())
        self.end_statement()
        return statement

    def _control(self, kind: i64, attributes: list[Attribute]) -> Statement:
        if kind == tk.IF:
            return self._if(attributes)
        if kind == tk.FOR or kind == tk.WHILE or kind == tk.DO:
            return self._loop(kind, attributes)
        if kind == tk.SWITCH:
            return self._switch(attributes)
        if kind < tk.RETURN:
            self.expected("a statement")
        word = self.symbol().name
        at = self.advance()
        statement: Statement
        if kind == tk.RETURN:
            statement = tree.Return(at, None if self.kind == tk.SEMICOLON else self.expression())
        else:
            statement = tree.Jump(at, kind, word)
        self.end_statement()
        return statement

    def enter_block(self) -> None:
        self.block_depth += 1
        if self.block_depth > limits.NESTING:
            self.too_deep("blocks")

    def _nested(self) -> Statement:
        self.enter_block()
        statement = self.block() if self.kind == tk.LEFT_BRACE else self.statement()
        self.block_depth -= 1
        return statement

    def block(self) -> tree.Block:
        at = self.expect(tk.LEFT_BRACE)
        mark = self.open_scope()
        statements: list[Statement] = []
        self._fill(statements, _NEVER)
        self.close_scope(mark)
        return tree.Block(at, statements, self.expect(tk.RIGHT_BRACE))

    def _fill(self, statements: list[Statement], most: i64) -> bool:
        """Add a block's statements until there are `most`. Says whether it has come to its end."""
        while len(statements) < most:
            if self._add_next(statements, False):
                continue
            if self.kind != tk.CASE and self.kind != tk.DEFAULT:
                return True
            if self.labels_may_nest:
                statements.append(self._label())
            else:
                self.complain(self.at(), "a label must stand directly in the braces of a 'switch'")
                self._label()
        return False

    def function_body(self, at: i64, scope: i64) -> tuple[tree.Block, bool]:
        """The body, and whether it may have a loop. It closes the `scope` of the parameters."""
        if self.in_function:
            self.fail(at, "a function cannot be defined inside another")
        start, loops = self.index, self._loop_count
        block = tree.Block(self.advance(), [], NOWHERE)
        # Only a global function can wait: another stands inside a declaration that is not over.
        most = _STATEMENTS_AT_ONCE if self.block_depth == 0 else _NEVER
        self.in_function = True
        try:
            is_whole = self._fill(block.statements, most)
        except ParseError:
            self.in_function = False
            raise
        if not is_whole:
            self._unfinished = _Body(block, start, scope)
            return block, True
        self.in_function = False
        self.close_scope(scope)
        block.end = self.expect(tk.RIGHT_BRACE)
        return block, self._loop_count > loops

    def read_on(self, block: tree.Block) -> bool:
        """Parse more of a function's body. False if it is whole already."""
        body = self._unfinished
        if body is None or body.block is not block:
            return False
        try:
            if not self._fill(block.statements, len(block.statements) + _STATEMENTS_AT_ONCE):
                return True
            block.end = self.expect(tk.RIGHT_BRACE)
        except ParseError:
            self.depth = self.operator_depth = 0
            skipped = self._recover(body.start)
            block.statements.append(skipped)
            self._skipped_bodies.append(skipped)
        self._unfinished = None
        self.in_function = False
        self.close_scope(body.scope)
        return True

    def _condition(self) -> Expression:
        return self.declared_condition() if self.starts_declaration() else self.expression()

    def _bracketed_condition(self) -> Expression:
        self.expect(tk.LEFT_PAREN)
        condition = self._condition()
        self.expect(tk.RIGHT_PAREN)
        return condition

    def _if(self, attributes: list[Attribute]) -> Statement:
        statement = tree.If(self.at(), [], None, attributes)
        while True:
            at = self.advance()
            condition = self._bracketed_condition()
            statement.arms.append(tree.Arm(at, condition, self._nested()))
            if not self.accept(tk.ELSE):
                return statement
            if self.kind != tk.IF:
                statement.otherwise = self._nested()
                return statement

    def _loop(self, kind: i64, attributes: list[Attribute]) -> Statement:
        self._loop_count += 1
        at = self.advance()
        start: Statement | None = None
        condition: Expression | None = None
        step: Expression | None = None
        if kind == tk.FOR:
            self.expect(tk.LEFT_PAREN)
            if not self.accept(tk.SEMICOLON):
                start = self._simple(NO_ATTRIBUTES)
            if self.kind != tk.SEMICOLON:
                condition = self._condition()
            self.expect(tk.SEMICOLON)
            if self.kind != tk.RIGHT_PAREN:
                step = self.expression()
            self.expect(tk.RIGHT_PAREN)
        elif kind == tk.WHILE:
            condition = self._bracketed_condition()
        body = self._nested()
        if kind == tk.DO:
            if not self.accept(tk.WHILE):
                self.expected("'while'")
            self.expect(tk.LEFT_PAREN)
            condition = self.expression()
            self.expect(tk.RIGHT_PAREN)
            self.end_statement()
        return tree.Loop(at, start, condition, step, body, kind != tk.DO, attributes)

    def _switch(self, attributes: list[Attribute]) -> Statement:
        at = self.advance()
        statement = tree.Switch(at, self._bracketed_condition(), attributes)
        self.expect(tk.LEFT_BRACE)
        self.enter_block()
        statement.preamble = self.sequence(False)
        while self.kind == tk.CASE or self.kind == tk.DEFAULT:
            case = self._label()
            case.statements = self.sequence(False)
            statement.cases.append(case)
        self.block_depth -= 1
        self.expect(tk.RIGHT_BRACE)
        return statement

    def _label(self) -> tree.Case:
        is_default = self.kind == tk.DEFAULT
        at = self.advance()
        case = tree.Case(at, None if is_default else self.expression())
        self.expect(tk.COLON)
        return case
