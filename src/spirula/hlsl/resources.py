"""Declares what the pipeline supplies: textures, samplers, buffers and loose constants."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.cfamily.tree import Attribute
from spirula.front import places
from spirula.hlsl import attributes, builtin_types, formats, layouts, registers, types
from spirula.hlsl.context import Binding, Checker
from spirula.hlsl.places import BufferPlace, CombinedTexture, Compound, Grid, like_arrays
from spirula.hlsl.records import new_member
from spirula.hlsl.syntax import modifiers, tree
from spirula.hlsl.type_names import is_complete, majorness
from spirula.hlsl.types import HOLDS_RESOURCE, Buffer, RayQuery, Record, Texture
from spirula.ir import codes
from spirula.ir import types as ir
from spirula.ir.annotations import COHERENT, READ_ONLY, UNSET
from spirula.ir.types import Struct, Type
from spirula.ir.values import POISONED, Global, Value
from spirula.options import stages
from spirula.source import limits

GLOBALS: Final = "$Globals"
_UNBOUND_STORAGE: Final = {
    "vk::push_constant": codes.STORAGE_PUSH_CONSTANT,
    "vk::shader_record_ext": codes.STORAGE_SHADER_RECORD_BUFFER_KHR,
}


def declare(
    cx: Checker, given: list[Attribute], declarator: tree.Declarator, type_: Type, words: i64
) -> Value:
    at = declarator.at
    name = cx.space.prefix + declarator.name.name
    if declarator.suffixes is not None and declarator.suffixes.attributes:
        given = given + declarator.suffixes.attributes
    if type_.traits & ir.HAS_POISON:
        return POISONED
    storage = _unbound_storage(cx, given) if given else UNSET
    if storage != UNSET:
        content = type_.content if isinstance(type_, Buffer) else type_
        if not isinstance(content, Record) or content.traits & HOLDS_RESOURCE:
            return cx.fail(at, f"'{name}' must be a struct with no resources in it")
        block = registers.stored_type(cx, content, True, registers.PLAIN)
        assert isinstance(block, Struct)
        variable = _unbound_block(cx, name, block, storage, given[0].at)
        variable.layout = layouts.lay_out(cx, block, layouts.STORAGE, at)
        return registers.view(cx.build, places.at_pointer(variable, READ_ONLY), content)
    if not type_.traits & HOLDS_RESOURCE:
        return _loose_constant(cx, given, declarator, type_, words)
    if given:
        _check_attributes(cx, given, ir.without_arrays(type_))
    binding = _new_binding(cx, name, "t", given, declarator.suffixes, at)
    cx.bindings.append(binding)
    return _resource(cx, binding, name, type_, given, words, False)


def declare_heap_view(cx: Checker, heap: str, type_: Type, at: i64) -> Value:
    """A descriptor heap, as an array of one type."""
    binding = Binding(at, f"{heap.title()}DescriptorHeap", "t")
    binding.heap = heap
    cx.bindings.append(binding)
    # `globallycoherent` stands on the variable that takes an entry, which may be anywhere.
    words = modifiers.COHERENT if cx.uses_coherence and _register_class(type_) == "u" else 0
    return _resource(cx, binding, binding.name, cx.module.array(type_, 0), [], words, False)


def _unbound_storage(cx: Checker, given: list[Attribute]) -> int:
    for name, storage in _UNBOUND_STORAGE.items():
        attribute = attributes.find(given, name)
        if attribute is not None:
            if attributes.find(given, "vk::binding") is not None:
                cx.report.error(attribute.at, f"'{name}' cannot go with 'vk::binding'")
            return storage
    return UNSET


def _unbound_block(cx: Checker, name: str, block: Struct, storage: i64, at: i64) -> Global:
    variable = cx.module.add_global(name, block, storage, at)
    if storage == codes.STORAGE_PUSH_CONSTANT:
        if cx.push_constants is not None:
            error = cx.report.error(at, "a shader has only one block of push constants")
            error.note(cx.push_constants.at, "the other is here")
        cx.push_constants = variable
        variable.keep = _keeps_unused(cx)
    return variable


def _keeps_unused(cx: Checker) -> bool:
    wanted = cx.options.preserve_bindings
    return not cx.options.optimize if wanted is None else wanted


def _check_attributes(cx: Checker, given: list[Attribute], inner: Type) -> None:
    is_subpass = isinstance(inner, Texture) and inner.dim == codes.DIM_SUBPASS_DATA
    is_counted = isinstance(inner, Buffer) and inner.is_writable and inner.form != types.BYTES
    for name, applies in (
        ("vk::input_attachment_index", is_subpass),
        ("vk::counter_binding", is_counted),
        ("vk::image_format", isinstance(inner, Texture) and not is_subpass),
    ):
        attribute = attributes.find(given, name)
        if attribute is not None and not applies:
            cx.report.error(attribute.at, f"'{name}' does not apply to a '{cx.spell(inner)}'")


def _register_class(type_: Type) -> str:
    if isinstance(type_, Texture):
        return "u" if type_.storage and type_.dim != codes.DIM_SUBPASS_DATA else "t"
    if isinstance(type_, Buffer):
        return "u" if type_.is_writable else "b" if type_.storage == codes.STORAGE_UNIFORM else "t"
    return "s" if types.is_sampler(type_) else "t"


def _new_binding(
    cx: Checker,
    name: str,
    letter: str,
    given: list[Attribute],
    suffixes: tree.Suffixes | None,
    at: i64,
) -> Binding:
    binding = Binding(at, name, letter)
    if suffixes is not None:
        binding.register = suffixes.register
    for attribute in given:
        word = attribute.name.lower()
        if word == "vk::binding":
            binding.number = cx.attribute_number(attribute)
            if len(attribute.arguments) > 1:
                binding.set = cx.attribute_number(attribute, 1)
        elif word == "vk::set":
            binding.set = cx.attribute_number(attribute)
        elif word == "vk::counter_binding":
            binding.counter_number = cx.attribute_number(attribute)
        elif word == "vk::combinedimagesampler":
            binding.is_combined = True
    return binding


def _resource(
    cx: Checker,
    binding: Binding,
    name: str,
    type_: Type,
    given: list[Attribute],
    words: i64,
    is_inner: bool,
) -> Value:
    """A struct has no variable: each resource in it has its own."""
    inner = ir.without_arrays(type_)
    if not type_.traits & HOLDS_RESOURCE:
        declarator = tree.Declarator(binding.at, cx.table.named(name))
        return _loose_constant(cx, [], declarator, type_, words)
    if len(binding.variables) + type_.count > limits.GLOBAL_VARIABLES and isinstance(inner, Record):
        cx.report.fatal(binding.at, f"more than {limits.GLOBAL_VARIABLES:,} resources")
    if isinstance(type_, Record):
        cx.has_struct_of_resources = True
        parts = [
            _resource(
                cx,
                binding,
                f"{name}.{f.name}",
                type_.part(f.index),
                f.attributes,
                f.modifiers,
                True,
            )
            for f in type_.heads
        ]
        return Compound(type_, parts, READ_ONLY)
    splits = isinstance(inner, Record) or cx.options.flatten_resource_arrays
    splits = splits or (is_inner and not cx.is_glslang)
    if type_.kind == ir.ARRAY and splits and 0 < type_.count <= limits.GLOBAL_VARIABLES:
        parts = [
            _resource(cx, binding, f"{name}[{index}]", type_.element, given, words, is_inner)
            for index in range(type_.count)
        ]
        return Compound(like_arrays(cx, type_, ir.without_arrays(parts[0].type)), parts, READ_ONLY)
    if isinstance(inner, (Record, RayQuery)):
        return cx.fail(binding.at, f"a '{cx.spell(type_)}' cannot be a resource")
    if type_.kind == ir.ARRAY and type_.element.kind == ir.ARRAY:
        row = cx.module.array(inner, types.item_count(type_))
        flat = _resource(cx, binding, name, row, given, words, is_inner)
        return Grid(like_arrays(cx, type_, flat.type.element), flat, cx.build.uint(0))
    binding.letter = _register_class(inner)
    if type_.kind == ir.ARRAY and type_.count:
        cx.has_array_of_resources = True
    if isinstance(inner, Buffer):
        return _buffer(cx, binding, name, type_, inner, words)
    return _handle(cx, binding, name, type_, given, words)


def _variable(cx: Checker, binding: Binding, name: str, type_: Type, storage: i64) -> Global:
    variable = cx.module.add_global(name, type_, storage, binding.at)
    variable.keep = _keeps_unused(cx) and not binding.heap
    binding.variables.append(variable)
    binding.letters.append(binding.letter)
    return variable


def _describe(cx: Checker, variable: Global, type_: Type, words: i64) -> None:
    is_ordered = isinstance(type_, (Texture, Buffer)) and type_.kind_name.startswith("Rasterizer")
    if is_ordered:
        cx.ordered_views.append(variable)
    if is_ordered or words & modifiers.COHERENT:
        variable.annotations.qualifiers |= COHERENT
    if cx.options.reflect_decorations and isinstance(type_, (Texture, Buffer)):
        kind, bracket, arguments = cx.spell(type_).partition("<")
        _name_type(cx, variable, kind.lower() + (":<" + arguments if bracket else ""))


def _name_type(cx: Checker, variable: Global, text: str) -> None:
    if cx.options.reflect_decorations and not cx.is_glslang:
        variable.annotations.decorate(codes.DECORATION_USER_TYPE_GOOGLE, text=text)


def _buffer(
    cx: Checker, binding: Binding, name: str, type_: Type, buffer: Buffer, words: i64
) -> Value:
    variable = _variable(cx, binding, name, like_arrays(cx, type_, buffer.block), buffer.storage)
    use = layouts.STORAGE
    if buffer.form == types.CONSTANTS:
        use = layouts.UNIFORM if buffer.storage == codes.STORAGE_UNIFORM else layouts.TEXTURE
    variable.layout = layouts.lay_out(cx, buffer.block, use, binding.at)
    if buffer.content.leaves == 0:
        variable.keep = False
        cx.empty_buffers.append(variable)
    if use != layouts.UNIFORM and not buffer.is_writable:
        variable.annotations.qualifiers |= READ_ONLY
    _describe(cx, variable, buffer, words)
    place = BufferPlace(cx, type_, variable, binding, [])
    if buffer.form == types.APPEND or buffer.form == types.CONSUME:
        place.counter_variable().keep = variable.keep and not cx.is_glslang
    return place


def _handle(
    cx: Checker, binding: Binding, name: str, type_: Type, given: list[Attribute], words: i64
) -> Value:
    inner = ir.without_arrays(type_)
    if isinstance(inner, Texture) and given:
        inner = _formatted(cx, inner, given, binding.at)
        type_ = like_arrays(cx, type_, inner)
    held = type_
    if binding.is_combined and isinstance(inner, Texture) and not inner.storage:
        held = like_arrays(cx, type_, inner.combined())
    variable = _variable(cx, binding, name, held, codes.STORAGE_UNIFORM_CONSTANT)
    _describe(cx, variable, inner, words)
    if isinstance(inner, Texture) and inner.dim == codes.DIM_SUBPASS_DATA:
        index = attributes.find(given, "vk::input_attachment_index")
        if index is not None:
            variable.attachment_index = cx.attribute_number(index) + len(binding.variables) - 1
        variable.keep = variable.keep and cx.stage == stages.FRAGMENT
    elif inner is ir.ACCELERATION_STRUCTURE or (binding.is_combined and held is type_):
        variable.keep = False
    place = places.at_pointer(variable, READ_ONLY)
    return place if held is type_ else CombinedTexture(type_, place)


def _formatted(cx: Checker, texture: Texture, given: list[Attribute], at: i64) -> Type:
    """With the format that `vk::image_format` names, or glslang's `spv::format_` or `layout`."""
    for attribute in given:
        name = attribute.name.lower().removeprefix("spv::format_").removeprefix("vk::")
        if name == "image_format":
            name = attributes.text_of(cx, attribute)
        elif name not in formats.FORMATS:
            continue
        if name not in formats.FORMATS:
            cx.report.unknown(attribute.at, "image format", name, formats.FORMATS)
        elif formats.holds(name, texture.element):
            return builtin_types.texture(
                cx, texture.kind_name, texture.texel, formats.FORMATS[name]
            )
        else:
            text = f"the format '{name}' cannot hold '{cx.spell(texture.texel)}'"
            if texture.storage and not cx.is_glslang:
                cx.report.error(at, text)
            else:
                cx.report.warning(at, f"{text}, and is ignored", "ignored-attributes")
    return texture


def _loose_constant(
    cx: Checker, given: list[Attribute], declarator: tree.Declarator, type_: Type, words: i64
) -> Value:
    """A member of the open `cbuffer`, or else of `$Globals`."""
    if type_.kind == ir.NOTHING or not is_complete(type_):
        return cx.fail(declarator.at, f"a variable cannot have the type '{cx.spell(type_)}'")
    variable = cx.open_block or _globals(cx, declarator.at)
    block = variable.type.element
    assert isinstance(block, Struct)
    member = new_member(cx, declarator, type_, words)
    suffixes = declarator.suffixes or tree.NO_SUFFIXES
    register = suffixes.register
    if suffixes.packed_offset is not None:
        member.offset = suffixes.packed_offset
    elif register is not None and register.letter == "c" and cx.open_block is None:
        member.offset = register.number * 16
    for attribute in given:
        word = attribute.name.lower()
        if word == "vk::offset":
            member.offset = cx.attribute_number(attribute)
        elif word == "vk::global_cbuffer_binding":
            binding = next(binding for binding in cx.bindings if variable in binding.variables)
            binding.number = cx.attribute_number(attribute)
            binding.set = cx.attribute_number(attribute, 1) if attribute.arguments[1:] else 0
        elif word.endswith(("binding", "attachment_index")) and not cx.is_glslang:
            text = f"'{member.name}' is a member of '{variable.name}', and has no binding"
            cx.report.error(attribute.at, text)
    cx.sets_offsets = cx.sets_offsets or member.offset != UNSET
    block.members.append(registers.stored_member(cx, member, registers.CONSTANTS))
    place = places.member(cx.build, places.at_pointer(variable, READ_ONLY), len(block.members) - 1)
    return registers.view(cx.build, place, type_)


def _globals(cx: Checker, at: i64) -> Global:
    if cx.loose_globals is None:
        name = "$Global" if cx.is_glslang else GLOBALS
        binding = Binding(at, GLOBALS, "b")
        cx.bindings.append(binding)
        block = Struct(name if cx.is_glslang else f"type.{name}", [], at)
        cx.loose_globals = _variable(cx, binding, name, block, codes.STORAGE_UNIFORM)
    return cx.loose_globals


def declare_block(cx: Checker, node: tree.ConstantBlock) -> None:
    name = node.name.name
    given = node.attributes + (node.suffixes.attributes if node.suffixes is not None else [])
    attributes.check(cx, given, attributes.ON_BLOCK)
    block = Struct(name if cx.is_glslang else f"type.{name}", [], node.at)
    binding = _new_binding(cx, name, "t" if node.is_texture else "b", given, node.suffixes, node.at)
    storage = _unbound_storage(cx, given)
    if storage != UNSET:
        variable = _unbound_block(cx, name, block, storage, node.at)
    elif node.is_texture:
        variable = _variable(cx, binding, name, block, codes.STORAGE_STORAGE_BUFFER)
        variable.annotations.qualifiers |= READ_ONLY
    else:
        variable = _variable(cx, binding, name, block, codes.STORAGE_UNIFORM)
    outer_block, outer_majorness = cx.open_block, cx.majorness
    cx.open_block = variable
    cx.majorness = majorness(cx, node.modifiers)
    for member in node.members:
        cx.statement(member)
    cx.open_block, cx.majorness = outer_block, outer_majorness
    close_block(cx, variable)
    if not block.members:
        variable.keep = False
    elif storage == UNSET:
        cx.bindings.append(binding)
        _name_type(cx, variable, "tbuffer" if node.is_texture else "cbuffer")


def close_block(cx: Checker, variable: Global) -> None:
    """It has all its members."""
    block = variable.type.element
    assert isinstance(block, Struct)
    block.settle()
    use = layouts.STORAGE
    if variable is cx.loose_globals and cx.is_glslang:
        use = layouts.STRICT_UNIFORM
    elif variable.storage == codes.STORAGE_UNIFORM:
        use = layouts.UNIFORM
    elif variable.storage == codes.STORAGE_STORAGE_BUFFER:
        use = layouts.TEXTURE
    if cx.sets_offsets and variable is cx.loose_globals:
        layouts.place_after_fixed(cx, block, use)
    variable.layout = layouts.lay_out(cx, block, use, variable.at)
