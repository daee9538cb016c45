"""Templates. An instance is the template's own tree, checked with its parameters bound."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.cfamily.tree import Dimension, Expression, Name, Statement
from spirula.front.scopes import ValueMeaning
from spirula.hlsl import builtin_types, lookup, signatures
from spirula.hlsl.context import Checker
from spirula.hlsl.conversions import natural_type
from spirula.hlsl.meanings import Alias, BuiltinTemplate, Functions, Routine, Template
from spirula.hlsl.syntax import tree
from spirula.hlsl.types import Argument, Record, Space, spell_arguments, without_synonym
from spirula.ir import folding
from spirula.ir import types as ir
from spirula.ir.types import Type
from spirula.ir.values import Constant, Value
from spirula.source import limits
from spirula.source.symbols import Meaning, Symbol

MOST_INSTANCES: Final = 100_000


@final
class _Trial:
    """While it is open, errors only make it fail."""

    def __init__(self, cx: Checker) -> None:
        self._report = cx.report
        self._messages = len(cx.report.messages)
        self._errors = cx.report.error_count

    def passed(self) -> bool:
        report = self._report
        if report.error_count == self._errors:
            return True
        del report.messages[self._messages :]
        report.error_count = self._errors
        return False


def _key(arguments: list[Argument]) -> tuple[object, ...]:
    return tuple([a if isinstance(a, Type) else a.number for a in arguments])


def subject_path(subject: Statement) -> tree.Path | None:
    """The name that a template declares."""
    if isinstance(subject, tree.Template):
        return subject_path(subject.subject)
    if isinstance(subject, tree.Function):
        return subject.path
    if not isinstance(subject, tree.Variables):
        return None
    if subject.declarators:
        declarator = subject.declarators[0]
        return declarator.path or tree.Path(declarator.at, None, declarator.name)
    definition = subject.type_name.definition
    return definition.path if isinstance(definition, tree.Structure) else None


def declare(cx: Checker, node: tree.Template) -> None:
    subject = node.subject
    path = subject_path(subject)
    if path is None or cx.in_function():
        cx.report.error(node.at, "this cannot be a template")
    elif not cx.is_modern:
        cx.report.error(node.at, "templates need HLSL 2021")
    elif path.scope is not None and path.scope.arguments is not None:
        _declare_outside(cx, node, path.scope)
    elif isinstance(subject, tree.Template):
        cx.report.error(subject.at, "only a member of a template takes a second 'template'")
    elif isinstance(subject, tree.Function):
        _declare_function(cx, node, subject)
    elif path.arguments is not None:
        primary = lookup.find_path(cx, path, "template")
        if isinstance(primary, Template):
            primary.specializations.append(node)
        elif primary is not None:
            cx.report.error(path.at, f"'{path.symbol.name}' is not a template")
    else:
        earlier = cx.own_meaning(path.symbol)
        if isinstance(earlier, Template) and _only_announces(earlier.node):
            _redeclare(earlier, node)
        elif not (isinstance(earlier, Template) and _only_announces(node)):
            cx.define(path.symbol, Template(node, path.symbol.name, cx.space))


def _only_announces(node: tree.Template) -> bool:
    subject = node.subject
    if isinstance(subject, tree.Function):
        return subject.body is None
    definition = subject.type_name.definition if isinstance(subject, tree.Variables) else None
    return isinstance(definition, tree.Structure) and definition.members is None


def _redeclare(template: Template, node: tree.Template) -> None:
    for earlier, later in zip(template.parameters, node.parameters, strict=False):
        later.default = later.default or earlier.default
    template.node = node
    template.parameters = node.parameters


def _declare_outside(cx: Checker, node: tree.Template, scope: tree.Path) -> None:
    owner = lookup.find_path(cx, scope, "template")
    if not node.parameters:
        cx.statement(node.subject)
    elif isinstance(owner, Template):
        owner.outside.append(node)
        for record in list(owner.records):
            _define_outside(cx, owner, node, record)


def _define_outside(cx: Checker, owner: Template, node: tree.Template, record: Record) -> None:
    path = subject_path(node.subject)
    scope = None if path is None else path.scope
    space = None if scope is None else _matched(cx, owner, node, scope, record.arguments)
    if space is not None:
        viewpoint = cx.visit(space)
        cx.instance_depth += 1
        cx.statement(node.subject)
        cx.instance_depth -= 1
        cx.resume(viewpoint)


def _declare_function(cx: Checker, node: tree.Template, subject: tree.Function) -> None:
    space = cx.space
    if subject.path.scope is not None:
        space = lookup.resolve_space(cx, subject.path.scope) or space
    viewpoint = cx.visit(space)
    functions = signatures.functions_named(cx, subject.path)
    cx.resume(viewpoint)
    functions.takes_places = True
    if not node.parameters:
        _declare_specialization(cx, functions, subject, space)
        return
    for earlier in functions.templates:
        announced = earlier.node.subject
        assert isinstance(announced, tree.Function)
        if _only_announces(earlier.node) and _outline(announced) == _outline(subject):
            _redeclare(earlier, node)
            for routine in earlier.routines.values():
                if routine is not None:
                    routine.node = subject
                    routine.space = _bound(cx, earlier, routine.arguments, node.at)[0]
                    if routine.is_called:
                        cx.queue(routine)
            return
    functions.templates.append(Template(node, functions.name, space))


def _outline(function: tree.Function) -> list[Symbol]:
    return [parameter.type_name.path.symbol for parameter in function.parameters]


def _declare_specialization(
    cx: Checker, functions: Functions, node: tree.Function, space: Space
) -> None:
    explicit = lookup.template_arguments(cx, node.path)
    viewpoint = cx.visit(space)
    own = signatures.routine_of(cx, node, space)
    cx.resume(viewpoint)
    if explicit is None:
        return
    args = [Value(type_) for type_ in own.parameters]
    for routine in candidates(cx, functions, explicit, args, node.at):
        if routine.parameters == own.parameters:
            routine.node = node
            return
    cx.report.error(node.at, f"no template of '{functions.name}' has this signature")


def _bound(
    cx: Checker, template: Template, given: list[Argument | None] | list[Argument], at: i64
) -> tuple[Space, list[Argument] | None]:
    """A space in which each parameter names its argument or default, and all of those."""
    return _bound_to(cx, template, template.parameters, given, at)


def _bound_to(
    cx: Checker,
    template: Template,
    parameters: list[tree.TemplateParameter],
    given: list[Argument | None] | list[Argument],
    at: i64,
) -> tuple[Space, list[Argument] | None]:
    space = cx.new_space(at, template.space)
    if len(given) > len(parameters):
        cx.report.error(at, f"'{template.name}' is given too many template arguments")
        return space, None
    viewpoint = cx.visit(space)
    arguments: list[Argument] = []
    for position, parameter in enumerate(parameters):
        argument = given[position] if position < len(given) else None
        if argument is None and parameter.default is None:
            cx.report.error(at, f"'{template.name}' needs an argument for '{parameter.name.name}'")
        elif argument is None and parameter.default is not None:
            argument = lookup.template_argument(cx, parameter.default)
        argument = None if argument is None else _fitted(cx, parameter, argument, at)
        if argument is None:
            break
        arguments.append(argument)
        space.names[parameter.name] = (
            Alias(at, argument) if isinstance(argument, Type) else ValueMeaning(at, argument)
        )
    cx.resume(viewpoint)
    return space, arguments if len(arguments) == len(parameters) else None


def _fitted(
    cx: Checker, parameter: tree.TemplateParameter, argument: Argument, at: i64
) -> Argument | None:
    if parameter.type_name is None:
        if isinstance(argument, Type):
            return argument
        cx.report.error(at, f"'{parameter.name.name}' must be given a type")
        return None
    type_ = cx.resolve_type(parameter.type_name)
    if isinstance(argument, Constant) and type_.kind == ir.SCALAR:
        return folding.convert(argument, type_)
    cx.report.error(at, f"'{parameter.name.name}' must be given a constant integer")
    return None


@final
class _Deduction:
    """Finds the arguments of a template's parameters by matching patterns against types."""

    def __init__(self, cx: Checker, parameters: list[tree.TemplateParameter]) -> None:
        self._cx = cx
        self._names = [parameter.name for parameter in parameters]
        self.found: list[Argument | None] = [None] * len(parameters)
        self.fixed = 0
        """So many of the first are given."""
        self.conflicts = False

    def match(self, pattern: Expression, argument: Argument) -> None:
        if isinstance(pattern, Name):
            self._take(pattern.symbol, argument)
        elif isinstance(pattern, tree.TypeName):
            self.match_declared(pattern, pattern.dimensions, argument)

    def match_declared(
        self, pattern: tree.TypeName, dimensions: list[Dimension], argument: Argument
    ) -> None:
        for dimension in dimensions:
            if not isinstance(argument, Type) or argument.kind != ir.ARRAY:
                return
            if dimension.size is not None:
                self.match(dimension.size, Constant(ir.I32, int(argument.count)))
            argument = argument.element
        path = pattern.path
        if path.arguments is None:
            if path.scope is None:
                self._take(path.symbol, argument)
        elif isinstance(argument, Type):
            for inner, given in zip(path.arguments, self._arguments(path, argument), strict=False):
                self.match(inner, given)

    def _arguments(self, path: tree.Path, type_: Type) -> list[Argument]:
        trial = _Trial(self._cx)
        meaning = lookup.find_path(self._cx, path, "template")
        trial.passed()
        if isinstance(meaning, BuiltinTemplate):
            return builtin_types.arguments_of(type_, meaning.name) or []
        if isinstance(meaning, Alias) and isinstance(meaning.type, Record):
            meaning = meaning.type.template
        record = type_ if isinstance(type_, Record) else None
        while record is not None and record.template is not meaning:
            record = record.base
        return [] if record is None else record.arguments

    def _take(self, symbol: Symbol, argument: Argument) -> None:
        position = self._names.index(symbol) if symbol in self._names else -1
        if position >= self.fixed:
            argument = without_synonym(argument) if isinstance(argument, Type) else argument
            earlier = self.found[position]
            if earlier is None:
                self.found[position] = argument
            elif _key([earlier]) != _key([argument]):
                self.conflicts = True


def candidates(
    cx: Checker, functions: Functions, explicit: list[Argument], args: list[Value], at: i64
) -> list[Routine]:
    """The instances that a call may mean, the more specialized first."""
    routines: list[Routine] = []
    for template in sorted(functions.templates, key=_generality):
        routine = _instance(cx, template, explicit, args, at)
        if routine is not None:
            routines.append(routine)
    return routines


def _generality(template: Template) -> int:
    subject = template.node.subject
    assert isinstance(subject, tree.Function)
    names = [parameter.name for parameter in template.parameters]
    bare = [p for p in subject.parameters if not p.declarator.dimensions]
    return len([parameter for parameter in bare if parameter.type_name.path.symbol in names])


def _instance(
    cx: Checker, template: Template, explicit: list[Argument], args: list[Value], at: i64
) -> Routine | None:
    node = template.node.subject
    assert isinstance(node, tree.Function)
    if len(explicit) > len(template.parameters) or len(args) > len(node.parameters):
        return None
    deduction = _Deduction(cx, template.parameters)
    deduction.found[: len(explicit)] = explicit
    viewpoint = cx.visit(template.space)
    # A literal takes the type that the other arguments give, and has a say only if they do not.
    for literals in (0, ir.HAS_ABSTRACT):
        conflicted = deduction.conflicts
        deduction.fixed = len(explicit)
        for parameter, arg in zip(node.parameters, args, strict=False):
            if arg.type.traits & ir.HAS_ABSTRACT == literals:
                dimensions = parameter.declarator.dimensions
                deduction.match_declared(parameter.type_name, dimensions, natural_type(arg))
    cx.resume(viewpoint)
    trial = _Trial(cx)
    space, arguments = _bound(cx, template, deduction.found, at)
    if not trial.passed() or arguments is None or conflicted:
        return None
    key = _key(arguments)
    if key not in template.routines:
        depth = _enter(cx, at)
        viewpoint = cx.visit(space)
        routine = signatures.routine_of(cx, node, space)
        cx.resume(viewpoint)
        routine.arguments = arguments
        routine.instance_depth = cx.instance_depth
        cx.instance_depth = depth
        template.routines[key] = routine if trial.passed() else None
        cx.instances.append(routine)
    return template.routines[key]


def _enter(cx: Checker, at: i64) -> i64:
    depth = cx.instance_depth
    if depth >= limits.NESTING:
        cx.report.fatal(at, f"template instances nest deeper than the limit of {limits.NESTING}")
    cx.instance_count += 1
    if cx.instance_count > MOST_INSTANCES:
        cx.report.fatal(at, f"templates have more instances than the limit of {MOST_INSTANCES:,}")
    cx.instance_depth = depth + 1
    return depth


def specialize(cx: Checker, template: Template, given: list[Argument], at: i64) -> Meaning | None:
    """The instance of a template of structs, aliases or variables."""
    space, arguments = _bound(cx, template, given, at)
    if arguments is None:
        return None
    key = _key(arguments)
    if key in template.instances:
        return template.instances[key]
    depth = _enter(cx, at)
    node = template.node
    chosen = len(node.parameters) + limits.NESTING
    for other in template.specializations:
        path = subject_path(other.subject)
        assert path is not None
        matched = _matched(cx, template, other, path, arguments)
        if matched is not None and len(other.parameters) <= chosen:
            node, space, chosen = other, matched, len(other.parameters)
    viewpoint = cx.visit(space)
    meaning = _define_instance(cx, template, node, arguments)
    cx.resume(viewpoint)
    cx.instance_depth = depth
    if meaning is not None:
        template.instances[key] = meaning
    return meaning


def _define_instance(
    cx: Checker, template: Template, node: tree.Template, arguments: list[Argument]
) -> Meaning | None:
    subject = node.subject
    assert isinstance(subject, tree.Variables)
    structure = subject.type_name.definition
    if subject.declarators or not isinstance(structure, tree.Structure):
        cx.statement(subject)
        return cx.space.names.get(subject.declarators[0].name)
    record = Record(
        template.name + spell_arguments(arguments), structure.at, cx.new_space(0, cx.space)
    )
    record.template = template
    record.arguments = arguments
    alias = template.instances[_key(arguments)] = Alias(structure.at, record)
    if structure.members is None:
        del template.instances[_key(arguments)]
        cx.report.error(structure.at, f"'{record.name}' is declared, but not defined")
        return None
    cx.fill_record(record, structure)
    template.records.append(record)
    for outside in template.outside:
        _define_outside(cx, template, outside, record)
    return alias


def _matched(
    cx: Checker, template: Template, node: tree.Template, path: tree.Path, arguments: list[Argument]
) -> Space | None:
    """The parameters of `node`, bound so that its `path` has `arguments`, if that can be done."""
    deduction = _Deduction(cx, node.parameters)
    viewpoint = cx.visit(template.space)
    for pattern, argument in zip(path.arguments or [], arguments, strict=False):
        deduction.match(pattern, argument)
    trial = _Trial(cx)
    space, bound = _bound_to(cx, template, node.parameters, deduction.found, node.at)
    cx.visit(space)
    written = None if bound is None else lookup.template_arguments(cx, path)
    completed = None if written is None else _bound(cx, template, written, node.at)[1]
    cx.resume(viewpoint)
    is_match = trial.passed() and completed is not None and _key(completed) == _key(arguments)
    return space if is_match else None
