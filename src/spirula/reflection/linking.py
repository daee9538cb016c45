"""Checks that the shaders of one pipeline agree, and merges what they need."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, combinations, islice, pairwise, product
from typing import Generic, NamedTuple, TypeVar

from spirula.options import stages
from spirula.reflection.comparison import layout_difference, leaves
from spirula.reflection.datatypes import (
    Array,
    DataType,
    Opaque,
    Struct,
)
from spirula.reflection.interface import location_count
from spirula.reflection.model import EntryPoint, Reflection, Resource, Variable
from spirula.source import limits
from spirula.source.diagnostics import ERROR, NOTE, CompileError, Diagnostic
from spirula.source.guard import COMPILING

_STAGE_ORDER = (
    stages.VERTEX,
    stages.TESS_CONTROL,
    stages.TESS_EVALUATION,
    stages.GEOMETRY,
    stages.MESH,
    stages.FRAGMENT,
)
_COMBINED = "combined_image_sampler"
_PARTS_OF_COMBINED = {"sampler", "sampled_image", _COMBINED}

_Item = TypeVar("_Item")


class Shader(NamedTuple):
    path: str
    reflection: Reflection


class _Owned(NamedTuple, Generic[_Item]):
    shader: Shader
    item: _Item


@dataclass(frozen=True)
class PushConstantRange:
    offset: int
    size: int
    stages: tuple[str, ...]


@dataclass(frozen=True)
class PipelineLayout:
    """What the shaders use, with one resource for each binding."""

    sets: dict[int, dict[int, Resource]]
    """By set, then by binding."""
    push_constants: tuple[PushConstantRange, ...]


def link(shaders: Sequence[Shader]) -> PipelineLayout:
    """Raises `CompileError` with every disagreement."""
    with COMPILING:  # Types may nest deeply.
        return _link(shaders)


def _link(shaders: Sequence[Shader]) -> PipelineLayout:
    bindings: dict[tuple[int, int], list[_Owned[Resource]]] = defaultdict(list)
    pushed: list[_Owned[Resource]] = []
    for shader in shaders:
        for resource in shader.reflection.resources:
            if resource.stages:
                bindings[resource.set or 0, resource.binding or 0].append(_Owned(shader, resource))
        pushed += [_Owned(shader, each) for each in shader.reflection.push_constants if each.stages]
    faults = chain(_interface_errors(shaders), *map(_resource_errors, [*bindings.values(), pushed]))
    if errors := list(islice(faults, limits.ERRORS)):
        raise CompileError(errors)
    sets: dict[int, dict[int, Resource]] = {}
    for (set_, binding), sharers in sorted(bindings.items(), key=lambda pair: pair[0]):
        sets.setdefault(set_, {})[binding] = _merged([each.item for each in sharers])
    return PipelineLayout(sets, _push_constant_ranges([each.item for each in pushed]))


def _pointing_at(
    severity: str, message: str, shader: Shader, declaration: Diagnostic | None
) -> Diagnostic:
    if declaration is None:
        return Diagnostic(severity, message, shader.path)
    place = declaration.file, declaration.line, declaration.column, declaration.source_line
    return Diagnostic(severity, message, *place)


def _disagreement(
    message: str,
    here: tuple[Shader, Variable | Resource],
    there: tuple[Shader, Variable | Resource],
) -> Diagnostic:
    error = _pointing_at(ERROR, message, here[0], here[1].declaration)
    note = f"'{there[1].name}' is declared here"
    error.notes.append(_pointing_at(NOTE, note, there[0], there[1].declaration))
    return error


def _interface_errors(shaders: Sequence[Shader]) -> Iterator[Diagnostic]:
    entries = [_Owned(each, entry) for each in shaders for entry in each.reflection.entry_points]
    by_stage = [[each for each in entries if each.item.stage == stage] for stage in _STAGE_ORDER]
    for earlier, later in pairwise(filter(None, by_stage)):
        for consumer, shader in product(later, shaders):
            # Of several entry points in one module, any may be the one that is meant.
            producers = [each for each in earlier if each.shader is shader]
            faults = (
                list(islice(_mismatches(each, consumer), limits.ERRORS)) for each in producers
            )
            yield from min(faults, key=len, default=[])


def _mismatches(producer: _Owned[EntryPoint], consumer: _Owned[EntryPoint]) -> Iterator[Diagnostic]:
    outputs = {(each.location, each.component): each for each in _located(producer.item.outputs)}
    stage = producer.item.stage
    for wanted in _located(consumer.item.inputs):
        given = outputs.get((wanted.location, wanted.component))
        place = f"location {wanted.location}" + f", component {wanted.component}" * bool(
            wanted.component
        )
        start = f"the {consumer.item.stage} input '{wanted.name}' at {place}"
        if given is None:
            yield _unmatched(f"{start} has no matching {stage} output", wanted, producer, consumer)
        elif _spelling(given) != _spelling(wanted):
            message = (
                f"{start} is {_spelling(wanted)}, but the {stage} output is {_spelling(given)}"
            )
            yield _disagreement(message, (consumer.shader, wanted), (producer.shader, given))


def _unmatched(
    message: str, wanted: Variable, producer: _Owned[EntryPoint], consumer: _Owned[EntryPoint]
) -> Diagnostic:
    """Point at the output that was probably meant, or else at the shader that lacks it."""
    outputs = list(_located(producer.item.outputs))
    for output in outputs:
        if output.name == wanted.name or (output.semantic and output.semantic == wanted.semantic):
            return _disagreement(message, (consumer.shader, wanted), (producer.shader, output))
    error = _pointing_at(ERROR, message, consumer.shader, wanted.declaration)
    locations = ", ".join(dict.fromkeys(str(each.location) for each in outputs)) or "none"
    note = f"the locations of the {producer.item.stage} outputs are: {locations}"
    last = outputs[-1].declaration if outputs else None
    error.notes.append(_pointing_at(NOTE, note, producer.shader, last))
    return error


def _located(variables: Sequence[Variable]) -> Iterator[Variable]:
    """The variables that have a location, with structs taken apart as HLSL and WGSL have them."""
    for variable in variables:
        location = variable.location
        if location is not None and isinstance(variable.type, Struct):
            for member in variable.type.members:
                name = f"{variable.name}.{member.name}"
                yield from _located(
                    [replace(variable, name=name, type=member.type, location=location)]
                )
                location += location_count(member.type)
        elif location is not None:
            yield variable


def _spelling(variable: Variable) -> str:
    return "patch " * variable.patch + _structure(variable.type)


def _structure(type_: DataType) -> str:
    """A type's name, but a struct's own name does not count."""
    if isinstance(type_, Struct):
        return "{" + ", ".join(_structure(member.type) for member in type_.members) + "}"
    if isinstance(type_, Array):
        return f"{_structure(type_.element)}[{type_.length}]"
    return type_.name


def _resource_errors(sharers: list[_Owned[Resource]]) -> Iterator[Diagnostic]:
    # One module's views of a buffer or an image under several types are meant, and form a group.
    groups: dict[tuple[int, str], dict[DataType, _Owned[Resource]]] = defaultdict(dict)
    for each in sharers:
        groups[id(each.shader), each.item.kind].setdefault(each.item.type, each)
    pairs = (product(a.values(), b.values()) for a, b in combinations(groups.values(), 2))
    for (first_shader, first), (second_shader, second) in chain.from_iterable(pairs):
        if fault := _resource_fault(second, first, _same_language(first_shader, second_shader)):
            place = f"set {first.set}, binding {first.binding} has"
            subject = "the push constants have" if first.set is None else place
            message = f"{subject} {fault}"
            yield _disagreement(message, (second_shader, second), (first_shader, first))


def _same_language(first: Shader, second: Shader) -> bool:
    language = first.reflection.language
    return language is not None and language == second.reflection.language


def _resource_fault(here: Resource, there: Resource, same_language: bool) -> str | None:
    kinds = {here.kind, there.kind}
    if len(kinds) > 1 and not kinds <= _PARTS_OF_COMBINED:
        return f"two kinds of descriptor: {here.kind} here, and {there.kind}"
    if not isinstance(here.type, Opaque):
        difference = layout_difference(here.type, there.type, same_language)
        return difference and f"two layouts: {difference}"
    if "sampler" not in kinds and _view_type(here) != _view_type(there):
        return f"two types: {here.type_name} here, and {there.type_name}"
    return None


def _view_type(image: Resource) -> str:
    return image.type_name.replace("sampler", "texture").removesuffix("Shadow")


def _merged(resources: list[Resource]) -> Resource:
    counts = [each.count for each in resources]
    fullest = max(resources, key=lambda each: (each.kind != "sampler", each.size))
    return replace(
        fullest,
        kind=fullest.kind if len({each.kind for each in resources}) == 1 else _COMBINED,
        count=None if None in counts else max(count or 0 for count in counts),
        stages=_in_order({stage for each in resources for stage in each.stages}),
        readable=any(each.readable for each in resources),
        writable=any(each.writable for each in resources),
    )


def _push_constant_ranges(blocks: list[Resource]) -> tuple[PushConstantRange, ...]:
    """Vulkan lets a stage be in one range only."""
    spans: dict[str, tuple[int, int]] = {}
    for block in blocks:
        start = min((leaf.offset for leaf in leaves(block.type)), default=0) // 4 * 4
        for stage in block.stages:
            old_start, old_end = spans.get(stage, (start, block.size))
            spans[stage] = min(start, old_start), max(block.size, old_end)
    return tuple(
        PushConstantRange(
            start, end - start, _in_order({s for s in spans if spans[s] == (start, end)})
        )
        for start, end in sorted(set(spans.values()))
    )


def _in_order(names: set[str]) -> tuple[str, ...]:
    return tuple(stage for stage in stages.STAGES if stage in names)
