"""The forward walk over straight code: it copies a function, and runs whatever it can on the way.

The `replacement` of each value of the source is what stands for it in the copy. To inline a call
is just to walk the callee, with the arguments as the replacements of its parameters.

    float twice(float x) { return x + x; }
    float y = 3.0;  y = twice(y);  color = y * a;           color = 6.0 * a;

`Rewriter` adds the constructs.
"""

from __future__ import annotations

from typing import Final

from mypy_extensions import i32, i64

from spirula.ir import device_ops, ops
from spirula.ir.annotations import NON_UNIFORM
from spirula.ir.traversal import CACHED, STRETCH, prefetch, root_of
from spirula.ir.types import HAS_OPAQUE, HAS_POINTER, VECTOR, VOID, Image, Type
from spirula.ir.values import ABSENT, Block, Call, Instruction, Phi, Undefined, Value
from spirula.passes.rewrite.algebra import simplified
from spirula.passes.rewrite.emitter import Emitter, draft
from spirula.passes.rewrite.flow import NO_SLOTS, Flow, Target
from spirula.passes.rewrite.memory import Memory
from spirula.passes.rewrite.slots import Part, Slot, Slots, can_promote
from spirula.passes.rewrite.survey import DECLARES, Summary, Survey

_END_OF_FUNCTION: Final = 1 << 30
_WALKED: Final = draft(ops.UNREACHABLE, VOID, ABSENT)


def value_of(source: Value) -> Value:
    replacement = source.replacement
    return source if replacement is None else replacement


def bind(phis: list[Phi], slots: list[Slot]) -> None:
    for position, phi in enumerate(phis):
        phi.replacement = slots[position].value


class Walker:
    """A method that gives a `bool` says whether control goes on after what it has copied."""

    def __init__(self, survey: Survey, only_resources: bool) -> None:
        self.survey = survey
        self.only_resources = only_resources
        """Leave in memory each variable that may be there."""
        self.emit = Emitter(len(survey.variables))
        self.memory = Memory(self.emit)
        self.slots = Slots(self.emit, self.memory)
        self.flow = Flow(self.emit, self.slots)
        self.summary = survey.functions[0]
        """Of the function whose source is being walked."""
        self.break_to: Target | None = None
        self.continue_to: Target | None = None
        self.consumes = True
        """The source is walked only this once, so it may be reused, and freed on the way."""
        self.walked: i64 = 0
        """How many instructions so far."""
        self._return_to: Target | None = None
        self._result = NO_SLOTS

    def construct(self, source: Instruction) -> bool:
        raise AssertionError

    def function_body(self, summary: Summary) -> bool:
        for variable in summary.function.locals:
            facts = self.survey.facts(variable)
            if can_promote(variable.type.element, facts, self.only_resources):
                variable.replacement = self.slots.promote(variable, facts, self.flow.frame)
            else:
                copy = self.emit.local(variable.name, variable.type.element, variable.at)
                copy.flags = variable.flags
                variable.replacement = copy
        self.summary = summary
        return self.block(summary.function.body, NO_SLOTS, self.consumes)

    def block(self, block: Block, yields: list[Slot], frees: bool = False) -> bool:
        """A `YIELD` at its end gives its arguments to `yields`."""
        emit = self.emit
        self.walked += len(block)
        for position in range(i64(len(block))):
            if self.walked > CACHED and position % STRETCH == 0:
                prefetch(block, position)
            source = block[position]
            if frees:
                block[position] = _WALKED
            emit.at = source.at
            op = source.op
            if op is ops.STORE:
                self._store(source)
            elif op.form != ops.CONTROL:
                value = self._value(source)
                source.replacement = None if value is source else value
                if op.effects & ops.TERMINATES:
                    return False
            elif op.effects & ops.TERMINATES:
                return self._jump(source, yields)
            elif not (self._call(source) if isinstance(source, Call) else self.construct(source)):
                return False
        return True

    def assign(self, slots: list[Slot], args: list[Value], first: i64 = 0) -> None:
        for position, slot in enumerate(slots):
            self.slots.write(slot, value_of(args[first + position]))

    def _store(self, store: Instruction) -> None:
        pointer = value_of(store.first)
        if store.mark == DECLARES and isinstance(pointer, Slot):
            self.slots.declare(pointer)
        self.slots.store(pointer, value_of(store.second))

    def _value(self, source: Instruction) -> Value:
        op = source.op
        if op is ops.LOAD:
            value = self._load(source)
        elif op is ops.ACCESS:
            return self.slots.access(self._draft(source, False))
        elif op is ops.EXTRACT:
            value = self.memory.part_of(value_of(source.first), source.literal, source.flags)
        else:
            value = self._operation(source)
        return self._flagged(value, source.flags)

    def _flagged(self, value: Value, flags: i32) -> Value:
        """What the source calls non-uniform stays so, whatever it is simplified to."""
        if flags & NON_UNIFORM & ~value.flags and value.type.kind <= VECTOR:
            return simplified(self.emit, draft(ops.COPY, value.type, value, ABSENT, 0, NON_UNIFORM))
        return value

    def _load(self, load: Instruction) -> Value:
        pointer = value_of(load.first)
        if isinstance(pointer, (Slot, Part)):
            return self._flagged(self.slots.load(pointer), root_of(load.first).flags)
        type_ = pointer.type.element if load.type.traits & (HAS_OPAQUE | HAS_POINTER) else load.type
        return self.memory.load(pointer, type_, load.flags)

    def _draft(self, source: Instruction, reuses: bool) -> Instruction:
        """The instruction, with what stands for its arguments."""
        first, second = value_of(source.first), value_of(source.second)
        if reuses:
            new = source
            new.first, new.second = first, second
        else:
            new = draft(source.op, source.type, first, second, source.literal, source.flags)
        if source.third is not ABSENT:
            new.third = value_of(source.third)
            if source.rest:
                new.rest = [value_of(arg) for arg in source.rest]
        return new

    def _operation(self, source: Instruction) -> Value:
        op, declared = source.op, source.first.type
        new = self._draft(source, self.consumes)
        if new.type.traits & (HAS_OPAQUE | HAS_POINTER):
            if op is device_ops.TEXEL_POINTER:
                new.first = self._image_pointer(new.first)
            elif new.first.type is not declared:
                new.type = _retyped(source, new.first.type)
        if op.effects == 0 and new.first is not ABSENT:
            return simplified(self.emit, new)
        # A subgroup operation may be all that orders one invocation's writes and another's reads.
        if op.effects & ops.WRITES or op.effects == ops.READS | ops.CONVERGENT:
            self.memory.forget()
        elif op.effects & ops.READS:
            self.memory.keep_stores()
        return self.emit.emit(new)

    def _image_pointer(self, pointer: Value) -> Value:
        """Where the image in a variable was loaded from."""
        if not isinstance(pointer, (Slot, Part)):
            return pointer
        image = self.slots.load(pointer)
        if isinstance(image, Instruction) and image.op is ops.LOAD:
            return image.first
        return self.slots.spill(image)

    def _jump(self, jump: Instruction, yields: list[Slot]) -> bool:
        op = jump.op
        if op is ops.YIELD:
            self.assign(yields, jump.rest)
            return True
        if op is ops.REPEAT or op is ops.REPEAT_IF:
            return True
        target = self.break_to if op is ops.BREAK else self.continue_to
        if op is not ops.RETURN:
            assert target is not None
            self.assign(target.slots, jump.rest)
        elif self.flow.frame == 0:
            self.emit.jump(op, [value_of(arg) for arg in jump.rest])
            return False
        else:
            target = self._return_to
            self.assign(self._result if jump.rest else NO_SLOTS, jump.rest)
            if target is None:
                return True  # Nothing in its function comes after it.
        self.flow.jump(target)
        return False

    def _call(self, source: Call) -> bool:
        callee = self.survey.summary(source.function)
        if callee.is_inlined:
            return self._inline(source, callee)
        call = Call(ops.CALL, source.function, [value_of(arg) for arg in source.rest], source.at)
        call.flags = source.flags
        self.memory.forget()
        source.replacement = self.emit.add(call)
        return True

    def _inline(self, call: Call, callee: Summary) -> bool:
        for position, parameter in enumerate(call.function.parameters):
            arg = value_of(call.rest[position])
            is_value = parameter.type.kind <= VECTOR
            parameter.replacement = self._flagged(arg, parameter.flags) if is_value else arg
        flow = self.flow
        caller, outer_return, outer_result = self.summary, self._return_to, self._result
        result = NO_SLOTS if call.type is VOID else [self.slots.temporary(Undefined(call.type))]
        flow.frame += 1
        wrapper = flow.open_wrapper(NO_SLOTS, _END_OF_FUNCTION) if callee.returns_early else None
        self._return_to, self._result = wrapper, result
        consumes = self.consumes
        self.consumes = consumes and callee.call_count == 1
        goes_on = self.function_body(callee)
        if self.consumes:
            self.survey.release(callee)
        self.consumes = consumes
        if wrapper is not None:
            goes_on = flow.close_wrapper(wrapper, goes_on)
        flow.frame -= 1
        self.summary, self._return_to, self._result = caller, outer_return, outer_result
        if result:
            call.replacement = result[0].value
        return goes_on


def _retyped(source: Instruction, first: Type) -> Type:
    """The type of a result, now that the first argument has turned out to be of another type."""
    if source.op is device_ops.COMBINE and isinstance(first, Image):
        return first.combined()
    if source.op is device_ops.IMAGE_OF:
        return first.element
    return first if source.op is ops.COPY else source.type
