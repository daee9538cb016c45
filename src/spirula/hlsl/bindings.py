"""Gives resources their sets and bindings, by DXC's convention or by glslang's."""

from __future__ import annotations

from spirula.front.bindings import Resource, Slots, bind_in_order
from spirula.hlsl.context import NOT_GIVEN, Binding, Checker
from spirula.hlsl.resources import GLOBALS
from spirula.ir.annotations import UNSET
from spirula.ir.codes import STORAGE_STORAGE_BUFFER
from spirula.ir.traversal import Reach
from spirula.ir.values import Global


def bind(cx: Checker) -> None:
    if cx.is_glslang:
        _bind_like_glslang(cx)
    else:
        _bind_like_dxc(cx)
    _check_collisions(cx)


def _bind_like_glslang(cx: Checker) -> None:
    resources: list[Resource] = []
    for binding in cx.bindings:
        number, set_ = binding.number, binding.set
        register = binding.register
        if register is not None:
            asked = cx.options.register_binding(f"{register.letter}{register.number}", 0)
            if number == NOT_GIVEN and register.letter:
                number = register.number if asked is None else asked[1]
            if set_ == NOT_GIVEN and (asked is not None or register.space is not None):
                set_ = (register.space or 0) if asked is None else asked[0]
        if binding.counted is not None:
            set_ = binding.counted.variables[0].set
        for position, variable in enumerate(binding.variables):
            variable.set = set_
            variable.binding = UNSET if number == NOT_GIVEN else number + position
            letter = binding.letters[position]
            resources.append(
                Resource(variable, letter if cx.options.hlsl_iomap else _kind(variable, letter))
            )
    unbound = [resource.variable for resource in resources if resource.variable.binding == UNSET]
    bind_in_order(cx.module, resources, cx.options)
    if not cx.options.auto_bindings:
        for variable in unbound:
            variable.binding = 0
            if len(resources) > 1:
                text = f"'{variable.name}' has no register and is not mapped, so it gets binding 0"
                cx.report.warning(variable.at, text, "unbound-resource")


def _kind(variable: Global, letter: str) -> str:
    """Unless told to go by registers, glslang shifts resources by what they are in GLSL."""
    if variable.storage == STORAGE_STORAGE_BUFFER:
        return "ssbo"
    return "image" if letter == "u" else letter


def _bind_like_dxc(cx: Checker) -> None:
    """First what has a number, then the rest in order, each in the lowest free place."""
    options = cx.options
    shifts_all = options.auto_shift_bindings or options.dialect == "native"
    slots = Slots()
    waiting: list[Binding] = []
    heap_views = [binding for binding in cx.bindings if binding.heap]
    cx.bindings = [binding for binding in cx.bindings if not binding.heap]
    for asked in _heap_places(cx).values() if heap_views else []:
        if asked is not None:
            slots.reserve(asked[0], asked[1])
    for binding in cx.bindings:
        set_, number = _asked_place(cx, binding)
        if number == NOT_GIVEN:
            waiting.append(binding)
        else:
            slots.reserve(set_, number, len(binding.variables))
            _place(binding, set_, number)
    for binding in waiting:
        set_ = _asked_place(cx, binding)[0]
        start = options.binding_shift(binding.letter, set_) if shifts_all else 0
        _place(binding, set_, slots.take(set_, start, len(binding.variables)))
    if heap_views:
        _bind_heaps(cx, heap_views, slots)


def _heap_places(cx: Checker) -> dict[str, tuple[int, int] | None]:
    return {
        "resource": cx.options.resource_heap_binding,
        "sampler": cx.options.sampler_heap_binding,
        "counter": cx.options.counter_heap_binding,
    }


def _bind_heaps(cx: Checker, views: list[Binding], slots: Slots) -> None:
    """A heap that is used and has no place takes the lowest free binding of set 0."""
    used = Reach([entry.function for entry in cx.module.entry_points]).globals
    for heap, asked in _heap_places(cx).items():
        own = [view for view in views if view.heap == heap]
        if asked is None and any(view.variables[0] in used for view in own):
            asked = 0, slots.take(0)
        set_, number = asked or (0, 0)
        for view in own:
            _place(view, set_, number)


def _place(binding: Binding, set_: int, number: int) -> None:
    for position, variable in enumerate(binding.variables):
        variable.set = set_
        variable.binding = number + position


def _asked_place(cx: Checker, binding: Binding) -> tuple[int, int]:
    """The set, and the binding or NOT_GIVEN."""
    options = cx.options
    if binding.counted is not None:
        return _asked_place(cx, binding.counted)[0], binding.counted.counter_number
    if binding.name == GLOBALS and options.globals_binding is not None:
        return options.globals_binding
    register = binding.register
    space = options.default_set if register is None or register.space is None else register.space
    if options.register_bindings and binding.name != GLOBALS:
        name = "" if register is None else f"{register.letter}{register.number}"
        asked = options.register_binding(name, space)
        if asked is None:
            text = "bindings are given by register, but none for this resource"
            cx.report.error(binding.at, text if name else f"{text}, which has no register")
        return asked or (space, NOT_GIVEN)
    if binding.number != NOT_GIVEN:
        return options.default_set if binding.set == NOT_GIVEN else binding.set, binding.number
    if register is None or not register.letter:
        return space, NOT_GIVEN
    letter = "t" if binding.is_combined else register.letter
    return space, register.number + options.binding_shift(letter, space)


def _check_collisions(cx: Checker) -> None:
    """Registers of different classes are apart in Direct3D, but share Vulkan's bindings."""
    owners: dict[int, list[Binding]] = {}
    pairs: list[tuple[Binding, Binding]] = []
    for binding in cx.bindings:
        if len(binding.variables) == 1:
            variable = binding.variables[0]
            others = owners.setdefault(int(variable.set) << 32 | int(variable.binding), [])
            pairs += [(other, binding) for other in others[:8] if _collide(other, binding)]
            others.append(binding)
    for entry in cx.module.entry_points if pairs else []:
        used = Reach([entry.function]).globals
        for first, second in pairs:
            if first.variables[0] in used and second.variables[0] in used:
                _report_collision(cx, first, second)


def _collide(first: Binding, second: Binding) -> bool:
    is_chosen = first.number != NOT_GIVEN and second.number != NOT_GIVEN
    return (
        first.letter != second.letter
        and first.letter + second.letter not in "tst"
        and not is_chosen
    )


def _report_collision(cx: Checker, first: Binding, second: Binding) -> None:
    variable = second.variables[0]
    text = (
        f"'{first.name}' and '{second.name}' both land on binding {variable.binding} of set "
        f"{variable.set}; keep their register classes apart with binding_shifts"
    )
    if cx.options.dialect == "native":
        message = cx.report.error(second.at, text)
    else:
        message = cx.report.warning(second.at, text, "binding-collision")
    message.note(first.at, f"'{first.name}' is declared here")
