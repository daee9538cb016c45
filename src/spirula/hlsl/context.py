"""The state of the walk over an HLSL tree. Its abstract methods keep the imports acyclic."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.cfamily.lowering import Lowering
from spirula.cfamily.parser import StatementParser
from spirula.cfamily.tree import Attribute, Expression, Statement
from spirula.front.builtins import Invocation
from spirula.front.calls import CallGraph
from spirula.front.places import MemoryPlace, Place
from spirula.hlsl import types
from spirula.hlsl.meanings import Alias, Need, Routine
from spirula.hlsl.syntax import modifiers, tree
from spirula.hlsl.syntax.keywords import follows_glslang
from spirula.hlsl.types import Argument, Record, Space
from spirula.ir import codes
from spirula.ir.module import Module
from spirula.ir.types import Type
from spirula.ir.values import MUST_INLINE, Function, Global, Value
from spirula.options import stages
from spirula.options.record import Options
from spirula.source.symbols import Meaning, Symbol

NOT_GIVEN: Final = -1
WITH_DERIVATIVES: Final = [stages.FRAGMENT, stages.COMPUTE, stages.TASK, stages.MESH]


@final
class Binding:
    """Where the source wants a resource. Several variables take a run of bindings."""

    def __init__(self, at: i64, name: str, letter: str) -> None:
        self.at = at
        self.name = name
        self.letter = letter
        """Its class of register, by its type."""
        self.variables: list[Global] = []
        self.letters: list[str] = []
        """The class of each variable."""
        self.register: tree.Register | None = None
        self.number = NOT_GIVEN
        self.set = NOT_GIVEN
        self.counter_number = NOT_GIVEN
        self.counted: Binding | None = None
        """The buffer whose counter this is."""
        self.counters: dict[Global, Global] = {}
        self.is_combined = False
        self.heap = ""
        """Of one type's view of a descriptor heap: `resource`, `sampler` or `counter`."""


@final
class Viewpoint:
    """Which names are visible."""

    def __init__(self, space: Space, floor: i64) -> None:
        self.space = space
        self.floor = floor


class Checker(Lowering):
    def __init__(self, options: Options, parser: StatementParser) -> None:
        model = options.shader_model
        super().__init__(
            Module(codes.SOURCE_HLSL, model // 10 * 100 + model % 10 * 10), options, parser
        )
        self.table = parser.table
        self.is_glslang = follows_glslang(options)
        self.is_modern = options.hlsl_version >= 2021 and not self.is_glslang
        """`&&`, `||` and `?:` take scalars and skip what they do not need."""
        self.stage = options.stage or ""
        """Empty in a library."""
        self.body_shares_loop_scope = False
        self.loop_variables_leak = not self.is_modern and not self.is_glslang

        self.root = Space(0, None)
        """Its own names are kept by `scopes`."""
        self.space = self.root
        self._spaces = [self.root]
        self.floor: i64 = 1
        """Local scopes below this depth are another function's."""
        self.majorness: i64 = modifiers.ROW_MAJOR if options.row_major else modifiers.COLUMN_MAJOR
        self.made_types: dict[tuple[object, ...], Type] = {}
        self.instance_depth: i64 = 0
        self.instance_count: i64 = 0
        self.record_depth: i64 = -1
        """The scope in which a struct is being defined."""

        self.routine: Routine | None = None
        """The function whose body is being checked."""
        self.this: MemoryPlace | None = None
        self.arguments: list[Value] = []
        """What the parameters of `routine` stand for."""
        self.routines: list[Routine] = []
        self.instances: list[Routine] = []
        """Of templates of functions."""
        self.unchecked: list[Routine] = []
        self.mesh_functions: list[Routine] = []
        """Their bodies wait for the mesh shader's interface."""
        self.calls = CallGraph()
        self.needs: dict[Function, list[Need]] = {}
        self.group_shared: list[Global] = []
        self.hit_attributes: list[Global] = []
        self.empty_buffers: list[Global] = []
        self.ordered_views: list[Global] = []
        self.undefined_statics: list[Global] = []
        self._loop_variables: set[int] = set()

        self.bindings: list[Binding] = []
        self.loose_globals: Global | None = None
        """`$Globals`."""
        self.open_block: Global | None = None
        """The `cbuffer` whose members are being declared."""
        self.sets_offsets = False
        self.has_struct_of_resources = False
        self.has_array_of_resources = False
        self.push_constants: Global | None = None
        self.builtins: dict[int, Global] = {}
        self.handed_data: dict[tuple[int, Type], Global] = {}
        self.task_payloads: list[Symbol] = []
        """The names that are handed to `DispatchMesh`."""
        self.mesh_places: dict[int, Place] = {}
        """By the modifier of the parameter."""
        self.heap_views: dict[Type, Value] = {}
        self.uses_counters = False
        self.uses_coherence = False
        self.has_precision_synonyms = False
        self.copies_parameters = options.debug == "full"
        """Each parameter has a variable, for a debugger to show or for `interpolation` to know."""
        self.ends_any_hit = False

    # What other modules supply.

    def expression(self, node: Expression) -> Value:
        """A value, or a place."""
        raise NotImplementedError

    def cast(self, value: Value, type_: Type, at: i64) -> Value:
        raise NotImplementedError

    def fill_record(self, record: Record, node: tree.Structure) -> None:
        raise NotImplementedError

    def resolve_type(self, node: tree.TypeName) -> Type:
        raise NotImplementedError

    def builtin_meaning(self, symbol: Symbol) -> Meaning | None:
        raise NotImplementedError

    def has_intrinsic(self, name: str) -> bool:
        raise NotImplementedError

    def builtin_names(self, what: str) -> list[str]:
        """To suggest in place of an unknown "type", "function" or "name"."""
        raise NotImplementedError

    def define_type(self, node: Statement) -> Alias:
        raise NotImplementedError

    def specialize(self, template: Meaning, arguments: list[Argument], at: i64) -> Meaning | None:
        """What a template of types or variables gives; None after an error."""
        raise NotImplementedError

    def call_method(self, receiver: Value, name: str, args: list[Value], at: i64) -> Value | None:
        """Apply an overloaded operator. None if the receiver's type has none of that name."""
        raise NotImplementedError

    def constant_integer(self, node: Expression, what: str) -> int | None:
        raise NotImplementedError

    # Small services.

    def spell(self, type_: Type) -> str:
        return types.spell(type_)

    def visit(self, space: Space) -> Viewpoint:
        """See only the names of `space` and around it, until `resume` gets the result."""
        earlier = Viewpoint(self.space, self.floor)
        self.space = space
        self.floor = self.scopes.depth + 1
        return earlier

    def resume(self, viewpoint: Viewpoint) -> None:
        self.space = viewpoint.space
        self.floor = viewpoint.floor

    def new_space(self, at: i64, parent: Space | None) -> Space:
        space = Space(at, parent)
        self._spaces.append(space)
        return space

    def forget_spaces(self) -> None:
        """Spaces and their members point at each other, which keeps both from being freed."""
        for space in self._spaces:
            space.names.clear()
            if space.record is not None:
                space.record.fields.clear()
                space.record.heads.clear()
                space.record.template = None
                space.record = None
        self.mesh_places.clear()
        self.heap_views.clear()

    def in_function(self) -> bool:
        return self.scopes.depth >= self.floor and self.scopes.depth != self.record_depth

    def own_meaning(self, symbol: Symbol) -> Meaning | None:
        """What the innermost scope has declared by that name."""
        if not self.in_function() and self.space is not self.root:
            return self.space.names.get(symbol)
        meaning = symbol.meaning
        return meaning if meaning is not None and meaning.depth == self.scopes.depth else None

    def define(self, symbol: Symbol, meaning: Meaning) -> None:
        if self.in_function():
            self.declare(symbol, meaning)
            return
        earlier = self.own_meaning(symbol)
        if earlier is not None and not _may_hide(meaning, earlier):
            error = self.report.error(meaning.at, f"'{symbol.name}' is already declared")
            error.note(earlier.at, "the earlier declaration is here")
        elif self.space is not self.root:
            meaning.shadowed = earlier
            self.space.names[symbol] = meaning
        elif earlier is None:
            self.declare(symbol, meaning)
        else:
            meaning.shadowed = earlier
            symbol.meaning = meaning

    def define_local(self, symbol: Symbol, meaning: Meaning, starts_loop: bool) -> None:
        """Before HLSL 2021 the variable of a `for` outlives it, but gives way to a later one."""
        if self.loop_variables_leak:
            earlier = self.own_meaning(symbol)
            if earlier is not None and (starts_loop or earlier.at in self._loop_variables):
                meaning.depth = earlier.depth
                meaning.shadowed = earlier.shadowed
                symbol.meaning = meaning
            else:
                self.declare(symbol, meaning)
            if starts_loop:
                self._loop_variables.add(meaning.at)
        else:
            self.declare(symbol, meaning)

    def queue(self, routine: Routine) -> None:
        """Have the body checked, if there is one and it has not been."""
        if not routine.is_queued and routine.node.body is not None:
            routine.is_queued = True
            (self.mesh_functions if routine.is_bound_to_mesh else self.unchecked).append(routine)

    def must_inline(self, routine: Routine) -> None:
        routine.function.traits |= MUST_INLINE
        self.module.traits |= MUST_INLINE

    def need(self, need: Need) -> None:
        self.needs.setdefault(self.build.function, []).append(need)

    def only_in(self, at: i64, what: str, allowed: list[str]) -> None:
        if self.stage not in allowed:
            names = " and ".join(", ".join(allowed).rsplit(", ", 1))
            self.need(Need(at, f"{what} is only for {names} shaders", allowed, False))

    def refuse_if_used(self, at: i64, text: str) -> None:
        self.need(Need(at, text, [], False))

    def want_derivatives(self, at: i64, what: str) -> None:
        if self.stage != stages.FRAGMENT:
            text = f"{what} needs derivatives, which this stage does not have"
            self.need(Need(at, text, WITH_DERIVATIVES, True))

    def builtin_input(self, builtin: int, type_: Type) -> Global:
        """One that an intrinsic reads."""
        variable = self.builtins.get(builtin)
        if variable is None:
            variable = self.module.add_global("", type_, codes.STORAGE_INPUT)
            variable.annotations.builtin = builtin
            self.builtins[builtin] = variable
        return variable

    def attribute_number(self, attribute: Attribute, position: int = 0) -> int:
        """An argument that must be a number of 31 bits. It is 0 after an error."""
        if position >= len(attribute.arguments):
            self.report.error(attribute.at, f"'{attribute.name}' needs more arguments")
            return 0
        argument = attribute.arguments[position]
        number = self.constant_integer(argument, f"an argument of '{attribute.name}'") or 0
        if not 0 <= number < 1 << 31:
            self.report.error(argument.at, f"'{attribute.name}' cannot take {number}")
            return 0
        return number


def _may_hide(later: Meaning, earlier: Meaning) -> bool:
    """As in C, a variable or a function may have the name of a struct."""
    is_struct = isinstance(earlier, Alias) and isinstance(earlier.type, Record)
    return is_struct and not isinstance(later, (Alias, Space))


def checker_of(call: Invocation) -> Checker:
    cx = call.cx
    assert isinstance(cx, Checker)
    return cx
