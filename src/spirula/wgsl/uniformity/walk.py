"""Builds the graph of one function, by the rules of the specification's uniformity analysis."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from spirula.front.places import MemoryPlace
from spirula.ir import codes
from spirula.ir.annotations import READ_ONLY
from spirula.ir.builder import storage_of
from spirula.wgsl.check.entities import Address, Routine
from spirula.wgsl.syntax import bindings
from spirula.wgsl.syntax import tokens as t
from spirula.wgsl.syntax.attribute_parser import DERIVATIVE_UNIFORMITY, SUBGROUP_UNIFORMITY
from spirula.wgsl.syntax.bindings import Binding
from spirula.wgsl.syntax.tree import (
    CONTINUES,
    NEXT,
    RETURNS,
    Assignment,
    Binary,
    Block,
    Call,
    Evaluation,
    Expression,
    Filter,
    Function,
    If,
    Index,
    Jump,
    Loop,
    Member,
    Name,
    Return,
    Statement,
    Switch,
    Unary,
    Variable,
)
from spirula.wgsl.uniformity import traits
from spirula.wgsl.uniformity.graph import (
    ENTRY,
    RESULT,
    SHARED,
    UNIFORM,
    Graph,
    Values,
    Variables,
    parameter_node,
)
from spirula.wgsl.uniformity.summary import Demand, Summary


@final
class _View:
    """A pointer or a reference: the variable or parameter that it is in, and the way there."""

    def __init__(self, root: Binding, address: i64, is_whole: bool) -> None:
        self.root = root
        self.address = address
        self.is_whole = is_whole
        entity = root.entity
        place = entity.place if isinstance(entity, Address) else entity
        assert isinstance(place, MemoryPlace)
        self.is_local = storage_of(place.root) == codes.STORAGE_FUNCTION
        self.is_writable = not place.qualifiers & READ_ONLY


@final
class _Junction:
    """Where the paths that `break` or `continue` meet. `level` is the construct's first layer."""

    def __init__(self, level: i64) -> None:
        self.level = level
        self.paths: list[Values] = []


@final
class Walk:
    def __init__(
        self,
        function: Function,
        scope: i64,
        filters: list[Filter],
        summaries: dict[Binding, Summary],
    ) -> None:
        self.graph = graph = Graph(len(function.parameters))
        self.demands: list[Demand] = []
        self.outputs: dict[int, int] = {}
        self._scope = scope
        self._filters = filters
        self._summaries = summaries
        self._variables = Variables(graph)
        self._lets: Values = {}
        self._pointers: dict[Binding, _View] = {}
        self._local_pointers: dict[int, Binding] = {}
        self._flow: i64 = ENTRY
        self._breaks = self._continues = _Junction(0)
        self._declare_parameters(function)
        self._block(function.body)
        if function.body.behaviour & NEXT:
            self._leave()

    def _declare_parameters(self, function: Function) -> None:
        routine = function.binding.entity
        signature = routine.signature if isinstance(routine, Routine) else None
        for position, parameter in enumerate(function.parameters):
            binding, node = parameter.binding, parameter_node(position)
            if isinstance(binding.entity, Address):
                view = self._pointers[binding] = _View(binding, node, True)
                if view.is_local:
                    self._local_pointers[position] = binding
                    self._variables.write(binding, node + 1)
            elif signature is not None and signature.varying[position] & self._scope:
                self._lets[binding] = self.graph.varying(parameter.at)
            else:
                self._lets[binding] = node

    def _leave(self) -> None:
        for position, binding in self._local_pointers.items():
            self._output(position, self._variables.read(binding))

    def _output(self, output: int, node: i64) -> None:
        self.outputs[output] = self.graph.join(self.outputs.get(output, UNIFORM), node)

    # Statements.

    def _block(self, block: Block) -> None:
        for statement in block.statements:
            self._statement(statement)
            if not statement.behaviour & NEXT:
                return

    def _statement(self, node: Statement) -> None:
        if isinstance(node, Variable):
            self._declare(node)
        elif isinstance(node, Assignment):
            self._assign(node)
        elif isinstance(node, Evaluation):
            self._value(node.expression)
        elif isinstance(node, If):
            self._if(node)
        elif isinstance(node, Loop):
            self._loop(node)
        elif isinstance(node, Switch):
            self._switch(node)
        elif isinstance(node, Block):
            self._block(node)
        elif isinstance(node, Return):
            if node.value is not None:
                self._output(RESULT, self._here(node.value))
            self._leave()
        elif isinstance(node, Jump) and node.keyword != t.DISCARD:
            self._arrive(self._breaks if node.keyword == t.BREAK else self._continues)

    def _declare(self, node: Variable) -> None:
        binding, initializer = node.binding, node.initializer
        if initializer is not None and isinstance(binding.entity, Address):
            self._pointers[binding] = self._view(initializer)
        elif binding.kind == bindings.VAR:
            value = self._flow if initializer is None else self._here(initializer)
            self._variables.write(binding, value)
        elif binding.kind == bindings.LET and initializer is not None:
            self._lets[binding] = self._value(initializer)

    def _assign(self, node: Assignment) -> None:
        view = self._view(node.target)
        value = self._flow
        if node.operator != t.ASSIGN and view.is_local:
            value = self.graph.join(value, self._variables.read(view.root))
        if node.value is not None:
            value = self.graph.join(value, self._value(node.value))
        self._store(view, value)

    def _store(self, view: _View, value: i64) -> None:
        if view.is_local:
            if not view.is_whole:
                value = self.graph.join(value, self._variables.read(view.root))
            self._variables.write(view.root, self.graph.join(value, view.address))

    def _arrive(self, junction: _Junction) -> None:
        junction.paths.append(self._variables.changes(junction.level))

    def _branch(self, body: Block, flow: i64, end: _Junction) -> i64:
        """One arm of an `if` or a `switch`. Returns the control flow at its end."""
        self._flow = flow
        self._variables.open()
        self._block(body)
        if body.behaviour & NEXT:
            self._arrive(end)
        self._variables.close()
        return self._flow

    def _meet(self, node: Statement, before: i64, after: i64, end: _Junction) -> None:
        """Control flow is as uniform as before, if the statement can only run on to the next."""
        self._variables.close()
        self._variables.update(self._variables.merged(end.paths))
        self._flow = before if node.behaviour == NEXT else after

    def _if(self, node: If) -> None:
        before = flow = self._flow
        after: i64 = UNIFORM
        end = _Junction(self._variables.open())
        # An `else if` is an `if` of its own: only the arms up to the last that can jump count.
        for arm in node.arms:
            self._flow = flow
            flow = self._here(arm.condition)
            arm_end = self._branch(arm.body, flow, end)
            if arm.body.behaviour != NEXT:
                after = self.graph.join(after, arm_end)
        if node.otherwise is None:
            self._arrive(end)
        else:
            arm_end = self._branch(node.otherwise, flow, end)
            if node.otherwise.behaviour != NEXT:
                after = self.graph.join(after, arm_end)
        self._meet(node, before, after, end)

    def _switch(self, node: Switch) -> None:
        before, outer = self._flow, self._breaks
        flow = self._here(node.selector)
        after: i64 = UNIFORM
        self._breaks = end = _Junction(self._variables.open())
        for case in node.cases:
            after = self.graph.join(after, self._branch(case.body, flow, end))
        self._breaks = outer
        self._meet(node, before, after, end)

    def _loop(self, node: Loop) -> None:
        graph, variables = self.graph, self._variables
        if node.initializer is not None:
            self._statement(node.initializer)
        before, outer_breaks, outer_continues = self._flow, self._breaks, self._continues
        level = variables.open(is_loop=True) + 1
        self._breaks = breaks = _Junction(level)
        self._continues = continues = _Junction(level)
        self._flow = head = graph.loop_head(before)
        variables.open()
        if node.condition is not None:
            self._flow = self._here(node.condition)
            self._arrive(breaks)
        self._block(node.body)
        if node.body.behaviour & NEXT:
            self._arrive(continues)
        variables.close()
        if node.body.behaviour & (NEXT | CONTINUES):
            self._repeat(node, continues)
            graph.close_loop(head, self._flow)
        variables.update(variables.merged(breaks.paths))
        variables.update(variables.close())
        self._breaks, self._continues = outer_breaks, outer_continues
        if not node.behaviour & RETURNS:
            self._flow = before

    def _repeat(self, node: Loop, continues: _Junction) -> None:
        variables = self._variables
        arriving = variables.merged(continues.paths)
        variables.open()
        variables.update(arriving)
        if node.continuing is not None:
            self._block(node.continuing)
        if node.break_if is not None:
            self._flow = self._here(node.break_if)
            self._arrive(self._breaks)
        for variable, latest in variables.close().items():
            self.graph.close_loop(variables.read(variable), latest)

    # Expressions. Their nodes leave out the control flow, which `_here` adds.

    def _here(self, node: Expression) -> i64:
        return self.graph.join(self._value(node), self._flow)

    def _value(self, node: Expression) -> i64:
        if isinstance(node, Name):
            if node.binding.kind == bindings.VAR or node.binding in self._pointers:
                return self._load(self._view(node), node.at)
            return self._lets.get(node.binding, UNIFORM)
        if isinstance(node, Binary):
            return self._operations(node)
        if isinstance(node, Member):
            return self._value(node.base)
        if isinstance(node, Call):
            summary = self._summaries.get(node.callee.binding)
            return self._builtin(node) if summary is None else self._call(node, summary)
        if isinstance(node, Index):
            # A variable is read only after its index has been evaluated, which may change it.
            return self.graph.join(self._value(node.index), self._value(node.base))
        return self._value(node.operand) if isinstance(node, Unary) else UNIFORM

    def _operations(self, node: Binary) -> i64:
        spine = node.spine()
        flow = self._flow
        value = self._value(spine[0].left)
        for operation in spine:
            if operation.operator >= t.AND_AND:
                self._flow = self.graph.join(flow, value)
            value = self.graph.join(value, self._value(operation.right))
            self._flow = flow
        return value

    def _view(self, node: Expression) -> _View:
        if isinstance(node, Name):
            return self._pointers.get(node.binding) or _View(node.binding, UNIFORM, True)
        if isinstance(node, Unary):
            return self._view(node.operand)
        assert isinstance(node, (Member, Index))
        whole = self._view(node.base)
        index = self._value(node.index) if isinstance(node, Index) else UNIFORM
        return _View(whole.root, self.graph.join(whole.address, index), False)

    def _load(self, view: _View, at: i64) -> i64:
        if view.is_local:
            return self.graph.join(view.address, self._variables.read(view.root))
        return self.graph.varying(at) if view.is_writable else view.address

    def _as_pointer(self, node: Expression) -> _View | None:
        if isinstance(node, Unary) and node.operator == t.AND:
            return self._view(node)
        return self._pointers.get(node.binding) if isinstance(node, Name) else None

    def _builtin(self, node: Call) -> i64:
        """A constructor too."""
        result: i64 = UNIFORM
        last: i64 = UNIFORM
        for argument in node.arguments:
            view = self._as_pointer(argument)
            last = self._value(argument) if view is None else view.address
            result = self.graph.join(result, last)
        if node.uniformity & self._scope:
            self._demand(node, last)
        if node.uniformity >> traits.VARYING_SHIFT & self._scope:
            return self.graph.varying(node.at)
        return result

    def _demand(self, node: Call, last_argument: i64) -> None:
        rule, severity = "", "error"
        if node.uniformity & traits.FILTERABLE:
            rule = SUBGROUP_UNIFORMITY if self._scope == traits.SUBGROUP else DERIVATIVE_UNIFORMITY
            # Filters are in the order in which they begin, so the last that fits is the innermost.
            for filter_ in self._filters:
                if filter_.rule == rule and filter_.at <= node.at <= filter_.end:
                    severity = filter_.severity
        self.demands.append(Demand(self._flow, node, node, rule, severity, False))
        if node.uniformity & traits.LAST_ARGUMENT:
            self.demands.append(Demand(last_argument, node, node, rule, severity, True))

    def _call(self, node: Call, summary: Summary) -> i64:
        graph = self.graph
        inputs: list[int] = [UNIFORM, self._flow]
        views: dict[int, _View] = {}
        for position, argument in enumerate(node.arguments):
            view = self._as_pointer(argument)
            inputs.append(self._value(argument) if view is None else view.address)
            inputs.append(UNIFORM)
            if view is not None:
                views[position] = view
        for position, view in views.items():
            inputs[parameter_node(position) + 1] = self._load(view, node.arguments[position].at)
        for demand in summary.demands:
            self.demands.append(demand.on(inputs[demand.node], node))
        result: i64 = UNIFORM
        for dependence in summary.outputs:
            output = graph.apply(dependence, inputs)
            if dependence.output == RESULT:
                result = output
            elif dependence.output != SHARED:
                self._store(views[dependence.output], graph.join(output, self._flow))
        return result
