"""Seeded random compute programs, each written in all three languages and evaluated in Python.

A program reads `INPUTS` words from binding 0, and leaves `OUTPUTS` words at binding 1. All that it
does is well defined: divisors are odd, shifts and indices are reduced, and floats hold only small
whole numbers.
"""

import copy
import operator
import random
from collections.abc import Callable
from dataclasses import dataclass, field

LANGUAGES = ("glsl", "hlsl", "wgsl")
INPUTS, OUTPUTS = 8, 16
_MASK = 0xFFFF_FFFF

_SPELLINGS = {
    "uint": ("uint", "uint", "u32"),
    "int": ("int", "int", "i32"),
    "float": ("float", "float", "f32"),
    "bool": ("bool", "bool", "bool"),
    "vec2": ("uvec2", "uint2", "vec2u"),
    "vec4": ("uvec4", "uint4", "vec4u"),
    "row": ("uint[3]", "Row", "array<u32, 3>"),
    "record": ("Record", "Record", "Record"),
}
_STORED = ["uint"] * 4 + ["bool", "vec2", "vec4", "vec4", "row", "record"]
_MEMBERS = [("count", "uint"), ("color", "vec4"), ("row", "row")]

_PREAMBLE = (
    """#version 450
#extension GL_EXT_control_flow_attributes : require
layout(binding = 0) readonly buffer Inputs { uint inputs[]; };
layout(binding = 1) buffer Outputs { uint outputs[]; };
struct Record { uint count; uvec4 color; uint row[3]; };
shared uint scratch[4];""",
    """[[vk::binding(0)]] StructuredBuffer<uint> inputs;
[[vk::binding(1)]] RWStructuredBuffer<uint> outputs;
typedef uint Row[3];
struct Record { uint count; uint4 color; Row row; };
groupshared uint scratch[4];
Row row_of(uint a, uint b, uint c) { Row made = { a, b, c }; return made; }
Record record_of(uint a, uint4 b, Row c) { Record made = { a, b, c }; return made; }""",
    """@group(0) @binding(0) var<storage> inputs: array<u32>;
@group(0) @binding(1) var<storage, read_write> outputs: array<u32>;
struct Record { count: u32, color: vec4u, row: array<u32, 3> }
var<workgroup> scratch: array<u32, 4>;
fn same_uint(x: u32) -> u32 { return x; }
fn same_vec2(x: vec2u) -> vec2u { return x; }
fn same_vec4(x: vec4u) -> vec4u { return x; }""",
)
_MAIN = (
    "layout(local_size_x = 1) in;\nvoid main()",
    "[numthreads(1, 1, 1)] void main()",
    "@compute @workgroup_size(1) fn main()",
)


def _signed(x):
    return x - (x >> 31 << 32)


_ARITHMETIC = {
    "({0} + {1})": operator.add,
    "({0} - {1})": operator.sub,
    "({0} * {1})": operator.mul,
    "({0} & {1})": operator.and_,
    "({0} | {1})": operator.or_,
    "({0} ^ {1})": operator.xor,
    "min({0}, {1})": min,
    "max({0}, {1})": max,
}
_ON_SCALARS = {
    "({0} / ({1} | 1u))": lambda a, b: a // (b | 1),
    "({0} % ({1} | 1u))": lambda a, b: a % (b | 1),
    "({0} << ({1} & 31u))": lambda a, b: a << (b & 31),
    "({0} >> ({1} & 31u))": lambda a, b: a >> (b & 31),
    "(~{0} + {1})": lambda a, b: ~a + b,
    "$uint($int({0}) >> ({1} & 31u))": lambda a, b: _signed(a) >> (b & 31),
    "$uint(max($int({0}), $int({1})))": lambda a, b: max(_signed(a), _signed(b)),
    "$uint($float({0} & 255u) * $float({1} & 255u) + 1.0)": lambda a, b: (a & 255) * (b & 255) + 1,
    "$uint(abs($float({0} & 255u) - $float({1} & 3u)))": lambda a, b: abs((a & 255) - (b & 3)),
}
_COMPARISONS = {
    "({0} < {1})": operator.lt,
    "({0} >= {1})": operator.ge,
    "({0} == {1})": operator.eq,
    "({0} != {1})": operator.ne,
    "(({0} & 3u) <= ({1} & 3u))": lambda a, b: a & 3 <= b & 3,
    "($int({0}) > $int({1}))": lambda a, b: _signed(a) > _signed(b),
}
_LOGIC = {
    "({0} && {1})": lambda a, b: a and b,
    "({0} || {1})": lambda a, b: a or b,
    "(!{0} != {1})": operator.eq,
}
_MAKERS = {
    "vec2": ("$vec2({0}, {1})", ["uint", "uint"]),
    "vec4": ("$vec4({0}, {1}, {2}, {3})", ["uint"] * 4),
    "row": (("$row({0}, {1}, {2})", "row_of({0}, {1}, {2})", "$row({0}, {1}, {2})"), ["uint"] * 3),
    "record": (
        ("Record({0}, {1}, {2})", "record_of({0}, {1}, {2})", "Record({0}, {1}, {2})"),
        [type_ for _, type_ in _MEMBERS],
    ),
}


def _text(template, *parts):
    """One string for each language. The template and each part may be one for all."""

    def spell(what, language):
        return what if isinstance(what, str) else getattr(what, "text", what)[language]

    texts = []
    for language in range(len(LANGUAGES)):
        pattern = spell(template, language)
        for name, spellings in _SPELLINGS.items():
            pattern = pattern.replace(f"${name}", spellings[language])
        texts.append(pattern.format(*[spell(part, language) for part in parts]))
    return tuple(texts)


def _joined(separator, parts):
    return _text(separator.join(f"{{{n}}}" for n in range(len(parts))), *parts)


def _braced(code):
    return _text("{{\n{0}\n}}", code)


@dataclass
class Code:
    """`run` takes the variables. An expression's gives its value, and a statement's its jump."""

    text: tuple
    run: Callable


@dataclass
class Place:
    """`find` takes the variables, and gives the container and the key."""

    type: str
    text: tuple
    find: Callable

    def read(self):
        def run(state):
            container, key = self.find(state)
            return copy.deepcopy(container[key])

        return Code(self.text, run)

    def part(self, type_, template, index):
        def find(state):
            container, key = self.find(state)
            return container[key], index.run(state)

        return Place(type_, _text(template, self, index), find)


@dataclass
class Routine:
    name: str
    result: str | None
    parameters: list
    """Each a name, a type, and whether it is passed by reference."""
    body: Code | None = None


@dataclass
class Context:
    routine: Routine
    readable: list = field(default_factory=list)
    writable: list = field(default_factory=list)
    jumps: tuple = ()
    depth: int = 0

    def inner(self, jumps=None):
        jumps = self.jumps if jumps is None else jumps
        return Context(self.routine, [*self.readable], [*self.writable], jumps, self.depth + 1)


def _variable(name, type_, by_reference=False):
    text = (name, name, f"(*{name})") if by_reference else _text(name)
    return Place(type_, text, lambda state: (state, name))


def _number(value):
    return Code(_text(f"{value}u"), lambda state: value)


def _sequence(statements):
    def run(state):
        for statement in statements:
            if jump := statement.run(state):
                return jump
        return None

    return Code(_joined("\n", statements), run)


def _assignment(place, value, text=None):
    def run(state):
        result = value.run(state)
        container, key = place.find(state)
        container[key] = result

    return Code(text or _text("{0} = {1};", place, value), run)


class Program:
    def __init__(self, seed):
        self._random = random.Random(seed)
        self._names = 0
        self._routines = []
        self._declarations = []
        self._privates = []
        self.inputs = [self._interesting() for _ in range(INPUTS)]
        starts = [self._private() for _ in range(self._random.randrange(3))]
        for _ in range(self._random.randrange(4)):
            self._function()
        scratch = _variable("scratch", "")
        starts += [_assignment(scratch.part("", "{0}[{1}]", n), n) for n in map(_number, range(4))]
        context = Context(Routine("main", None, []), [*self._privates], [*self._privates])
        body = [self._statement(context) for _ in range(self._random.randrange(4, 10))]
        ending = [self._output(context, place) for place in context.writable]
        self._main = _sequence(starts + body + ending)

    def source(self, language):
        parts = [_PREAMBLE, *self._declarations, _MAIN, _braced(self._main)]
        return _joined("\n", parts)[LANGUAGES.index(language)]

    def evaluate(self):
        state = {"inputs": self.inputs, "outputs": [0] * OUTPUTS, "scratch": [0] * 4}
        self._main.run(state)
        return state["outputs"]

    def _pick(self, choices):
        return self._random.choice(list(choices))

    def _chance(self, probability):
        return self._random.random() < probability

    def _name(self, prefix):
        self._names += 1
        return f"{prefix}_{self._names}"

    def _interesting(self):
        return self._pick([0, 0, 1, 1, 2, 3, 7, _MASK, 1 << 31, self._random.getrandbits(32)])

    # Declarations.

    def _private(self):
        place = _variable(self._name("g"), self._pick(_STORED))
        spelled = _SPELLINGS[place.type]
        template = ("{1} {0};", "static {1} {0};", "var<private> {0}: {1};")
        self._declarations.append(_text(template, place, spelled))
        start = _assignment(place, self._expression(Context(None), place.type, 1))
        self._privates.append(place)
        return start

    def _function(self):
        parameters = [
            (self._name("p"), self._pick(_STORED), self._chance(0.4))
            for _ in range(self._random.randrange(4))
        ]
        routine = Routine(self._name("f"), self._pick([None, *_STORED]), parameters)
        context = Context(routine, [*self._privates], [*self._privates])
        declared = []
        for name, type_, by_reference in parameters:
            place = _variable(name, type_, by_reference)
            context.readable.append(place)
            template = ("{1} {0}", "{1} {0}", "{0}: {1}")
            if by_reference:
                context.writable.append(place)
                template = ("inout {1} {0}", "inout {1} {0}", "{0}: ptr<function, {1}>")
            declared.append(_text(template, name, _SPELLINGS[type_]))
        body = [self._statement(context) for _ in range(self._random.randrange(1, 5))]
        routine.body = _sequence([*body, self._return(context)])
        result = _SPELLINGS.get(routine.result, "void")
        arrow = "fn {0}({1}) -> {2} {3}" if routine.result else "fn {0}({1}) {3}"
        template = ("{2} {0}({1}) {3}", "{2} {0}({1}) {3}", arrow)
        signature = _joined(", ", declared)
        self._declarations.append(
            _text(template, routine.name, signature, result, _braced(routine.body))
        )
        self._routines.append(routine)

    # Expressions.

    def _operation(self, template, function, *operands):
        def run(state):
            return function(*[operand.run(state) for operand in operands])

        return Code(_text(template, *operands), run)

    def _opaque(self, context, type_, depth):
        """WGSL refuses a constant expression that overflows, so operands pass through a call."""
        value = self._expression(context, type_, depth)
        return Code(_text(("{0}", "{0}", f"same_{type_}({{0}})"), value), value.run)

    def _expression(self, context, type_, depth):
        if self._chance(0.3 if depth else 0.8) and (place := self._place(context, type_, depth)):
            return place.read()
        if depth and type_ not in ("row", "record") and self._chance(0.1):
            template = ("({0} ? {1} : {2})", "({0} ? {1} : {2})", "select({2}, {1}, {0})")
            operands = [self._expression(context, t, depth - 1) for t in ("bool", type_, type_)]
            return self._operation(template, lambda c, a, b: a if c else b, *operands)
        if type_ == "uint":
            return self._scalar(context, depth)
        if type_ == "bool":
            return self._condition(context, depth)
        if depth and type_.startswith("vec") and self._chance(0.7):
            return self._vector(context, type_, depth - 1)
        template, types = _MAKERS[type_]
        parts = [self._expression(context, each, max(depth - 1, 0)) for each in types]
        return self._operation(template, lambda *values: list(values), *parts)

    def _scalar(self, context, depth):
        if not depth or self._chance(0.1):
            if self._chance(0.5):
                return _number(self._interesting())
            return self._memory(context, self._pick(["inputs"] * 3 + ["outputs"]), depth).read()
        if self._chance(0.1):
            return self._operation("$uint({0})", int, self._condition(context, depth - 1))
        template, function = self._pick((_ARITHMETIC | _ON_SCALARS).items())
        a, b = (
            self._opaque(context, "uint", depth - 1),
            self._expression(context, "uint", depth - 1),
        )
        return self._operation(template, lambda a, b: function(a, b) & _MASK, a, b)

    def _condition(self, context, depth):
        if self._chance(0.1):
            truth = self._chance(0.5)
            return Code(_text(str(truth).lower()), lambda state: truth)
        table, type_ = (_LOGIC, "bool") if depth and self._chance(0.3) else (_COMPARISONS, "uint")
        operands = [self._expression(context, type_, max(depth - 1, 0)) for _ in range(2)]
        return self._operation(*self._pick(table.items()), *operands)

    def _vector(self, context, type_, depth):
        size = int(type_[-1])
        if self._chance(0.5):
            source = self._pick(["vec2", "vec4"])
            picks = [self._random.randrange(int(source[-1])) for _ in range(size)]
            template = "{0}." + "".join("xyzw"[pick] for pick in picks)
            value = self._expression(context, source, depth)
            return self._operation(template, lambda v: [v[pick] for pick in picks], value)
        if size == 4 and self._chance(0.4):
            parts = [self._expression(context, each, depth) for each in ("uint", "vec2", "uint")]
            return self._operation("$vec4({0}, {1}, {2})", lambda a, v, b: [a, *v, b], *parts)
        template, function = self._pick(_ARITHMETIC.items())
        a, b = self._opaque(context, type_, depth), self._expression(context, type_, depth)
        return self._operation(
            template,
            lambda a, b: [function(*pair) & _MASK for pair in zip(a, b, strict=True)],
            a,
            b,
        )

    def _index(self, context, count, depth):
        if not depth or self._chance(0.6):
            return _number(self._random.randrange(count))
        counters = [place for place in context.readable if place.text[0].startswith("i")]
        value = self._pick(counters).read() if counters else self._expression(context, "uint", 0)
        return self._operation(f"({{0}} % {count}u)", lambda x: x % count, value)

    def _memory(self, context, name, depth):
        count = {"inputs": INPUTS, "outputs": OUTPUTS, "scratch": 4}[name]
        return _variable(name, "").part("uint", "{0}[{1}]", self._index(context, count, depth))

    def _place(self, context, type_, depth, among=None):
        """A variable or a part of one, of the type if one is given."""
        places = context.readable if among is None else among
        for _ in range(4 if places else 0):
            place = self._pick(places)
            while place.type != type_ and (type_ or self._chance(0.6)):
                if place.type in ("uint", "bool"):
                    break
                place = self._part(context, place, depth)
            if type_ in (None, place.type):
                return place
        return None

    def _part(self, context, place, depth):
        if place.type == "record":
            position, (name, type_) = self._pick(enumerate(_MEMBERS))
            return place.part(type_, f"{{0}}.{name}", _number(position))
        count = 3 if place.type == "row" else int(place.type[-1])
        return place.part("uint", "{0}[{1}]", self._index(context, count, depth))

    # Statements.

    def _statement(self, context):
        makers = [self._declare] * 3 + [self._assign] * 4 + [self._output, self._share]
        makers += [self._call] * 2 * bool(self._routines)
        if context.depth < 3:
            makers += [self._if, self._if, self._for, self._do, self._switch]
        if context.depth < 4 and (context.jumps or context.routine.name != "main"):
            makers += [self._leave] * 2
        return self._pick(makers)(context)

    def _block(self, context):
        return _sequence([self._statement(context) for _ in range(self._random.randrange(1, 4))])

    def _declare(self, context, value=None, type_=None):
        place = _variable(self._name("v"), type_ or self._pick(_STORED))
        value = value or self._expression(context, place.type, 2)
        template = ("{2} {0} = {1};", "{2} {0} = {1};", "var {0}: {2} = {1};")
        context.readable.append(place)
        context.writable.append(place)
        return _assignment(place, value, _text(template, place, value, _SPELLINGS[place.type]))

    def _assign(self, context):
        place = self._place(context, None, 1, context.writable)
        if place is None:
            return self._declare(context)
        if place.type == "vec4" and self._chance(0.4):
            return self._assign_swizzle(context, place)
        value = self._expression(context, place.type, 2)
        if place.type == "uint" and self._chance(0.5):
            total = self._operation("", lambda a, b: (a + b) & _MASK, place.read(), value)
            return _assignment(place, total, _text("{0} += {1};", place, value))
        return _assignment(place, value)

    def _assign_swizzle(self, context, place):
        picks = self._random.sample(range(4), 2)
        value = self._expression(context, "vec2", 2)

        def merged(whole, pair):
            return [pair[picks.index(n)] if n in picks else whole[n] for n in range(4)]

        parts = [f"t.{'xy'[picks.index(n)]}" if n in picks else f"{{0}}[{n}]" for n in range(4)]
        direct = f"{{0}}.{''.join('xyzw'[pick] for pick in picks)} = {{1}};"
        template = (direct, direct, f"{{{{ let t = {{1}}; {{0}} = vec4u({', '.join(parts)}); }}}}")
        result = self._operation("", merged, place.read(), value)
        return _assignment(place, result, _text(template, place, value))

    def _output(self, context, place=None):
        value = self._place(context, "uint", 1, [place]) if place else None
        value = value.read() if value else self._expression(context, "uint", 2)
        target = self._memory(context, "outputs", 1)
        if self._chance(0.2):
            return _assignment(target, value)
        mixed = self._operation(
            "{0} * 31u + {1}", lambda a, b: (a * 31 + b) & _MASK, target.read(), value
        )
        return _assignment(target, mixed)

    def _share(self, context):
        place = self._memory(context, "scratch", 1)
        if self._chance(0.5):
            return self._declare(context, place.read(), "uint")
        return _assignment(place, self._expression(context, "uint", 1))

    def _call(self, context):
        routine = self._pick(self._routines)
        spare = [place for place in context.writable if place not in self._privates]
        before, args, texts = [], [], []
        for _, type_, by_reference in routine.parameters:
            if not by_reference:
                args.append(self._expression(context, type_, 1))
                texts.append(args[-1])
                continue
            choices = [place for place in spare if place.type == type_]
            if not choices:
                before.append(self._declare(context, None, type_))
                choices = [context.writable[-1]]
            args.append(self._pick(choices))
            spare = [place for place in spare if place is not args[-1]]
            texts.append(_text(("{0}", "{0}", "&{0}"), args[-1]))

        def run(state):
            values = [(arg.read() if isinstance(arg, Place) else arg).run(state) for arg in args]
            names = [name for name, _, _ in routine.parameters]
            state.update(zip(names, values, strict=True))
            routine.body.run(state)
            for name, arg in zip(names, args, strict=True):
                if isinstance(arg, Place):
                    container, key = arg.find(state)
                    container[key] = state[name]
            return state.pop("result", None)

        call = Code(_text("{0}({1})", routine.name, _joined(", ", texts)), run)
        if routine.result:
            return _sequence([*before, self._declare(context, call, routine.result)])
        return _sequence([*before, Code(_text("{0};", call), run)])

    def _return(self, context):
        if context.routine.result is None:
            return Code(_text("return;"), lambda state: "return")
        value = self._expression(context, context.routine.result, 2)
        keep = _assignment(_variable("result", ""), value)
        return Code(_text("return {0};", value), lambda state: keep.run(state) or "return")

    def _jump(self, context):
        jump = self._pick([*context.jumps * 2, *["return"] * (context.routine.name != "main")])
        if jump == "return":
            return self._return(context)
        return Code(_text(f"{jump};"), lambda state: jump)

    def _leave(self, context):
        inner = context.inner()
        steps = [self._assign(inner)] if self._chance(0.5) else []
        leaving = _sequence([*steps, self._jump(inner)])
        staying = self._block(context.inner()) if self._chance(0.3) else _sequence([])
        arms = [leaving, staying] if self._chance(0.7) else [staying, leaving]
        return self._if(context, *arms)

    def _if(self, context, then=None, otherwise=None):
        condition = self._expression(context, "bool", 2)
        if then is None:
            then = self._block(context.inner())
            otherwise = self._block(context.inner()) if self._chance(0.5) else _sequence([])
        text = _text("if ({0}) {1} else {2}", condition, _braced(then), _braced(otherwise))
        return Code(text, lambda state: (then if condition.run(state) else otherwise).run(state))

    def _loop(self, context, template, tests_first):
        name = self._name("i")
        count = _number(self._random.randrange(4))
        if self._chance(0.4):
            word = self._memory(context, "inputs", 0).read()
            count = self._operation("({0} & 3u)", lambda x: x & 3, word)
        inner = context.inner(("break", "continue"))
        inner.readable.append(_variable(name, "uint"))
        body = self._block(inner)

        def run(state):
            for number in range(max(count.run(state), not tests_first)):
                state[name] = number
                jump = body.run(state)
                if jump in ("break", "return"):
                    return jump if jump == "return" else None
            return None

        hint = ("[[unroll]] ", "[unroll] ", "") if self._chance(0.6) else ""
        return Code(_text(template, name, count, _braced(body), hint), run)

    def _for(self, context):
        c_like = "{3}for (uint {0} = 0u; {0} < {1}; {0}++) {2}"
        return self._loop(
            context, (c_like, c_like, "for (var {0} = 0u; {0} < {1}; {0}++) {2}"), True
        )

    def _do(self, context):
        c_like = "uint {0} = 0u; {3}do {2} while (++{0} < {1});"
        wgsl = "var {0} = 0u; loop {{ {2} continuing {{ {0}++; break if {0} >= {1}; }} }}"
        return self._loop(context, (c_like, c_like, wgsl), False)

    def _switch(self, context):
        """WGSL has no falling through, so there each case repeats those that it would reach."""
        selector = self._operation("{0} & 3u", lambda x: x & 3, self._opaque(context, "uint", 1))
        labels = [f"case {n}u" for n in self._random.sample(range(4), 2)] + ["default"]
        self._random.shuffle(labels)
        jumps = tuple(sorted({"break", *context.jumps}))
        bodies = [self._block(context.inner(jumps)) for _ in labels]
        stops = [self._chance(0.6) for _ in labels[1:]] + [True]
        cases, runs = [], {}
        for start, label in enumerate(labels):
            reached = bodies[start : stops.index(True, start) + 1]
            runs[label] = _sequence(reached).run
            c_like = "{0}: {1} break;" if stops[start] else "{0}: {1}"
            repeated = _braced(_joined("\n", [_braced(body) for body in reached]))
            cases.append(_text((c_like, c_like, "{0}: {2}"), label, _braced(reached[0]), repeated))

        def run(state):
            jump = runs.get(f"case {selector.run(state)}u", runs["default"])(state)
            return None if jump == "break" else jump

        return Code(_text("switch ({0}) {1}", selector, _braced(_joined("\n", cases))), run)
