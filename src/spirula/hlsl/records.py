"""Declares structs, enumerations and namespaces."""

from __future__ import annotations

from spirula.cfamily.tree import Name, Skipped, Statement
from spirula.front.scopes import ValueMeaning
from spirula.hlsl import attributes, lookup, type_names
from spirula.hlsl.context import Checker
from spirula.hlsl.meanings import Alias, Functions
from spirula.hlsl.signatures import functions_named
from spirula.hlsl.syntax import modifiers, tree
from spirula.hlsl.types import Field, Record, Space, Synonym, item_count
from spirula.ir import types as ir
from spirula.ir.annotations import PRECISE
from spirula.ir.folding import constant
from spirula.ir.types import POISON, Member, Type
from spirula.ir.values import NOW, USES_PRECISE


def define_type(cx: Checker, node: Statement) -> Alias:
    if isinstance(node, tree.Enumeration):
        return _define_enumeration(cx, node)
    assert isinstance(node, tree.Structure)
    symbol = node.path.symbol
    earlier = cx.own_meaning(symbol)
    if isinstance(earlier, Alias) and isinstance(earlier.type, Record):
        if node.members is None:
            return earlier
        if not earlier.type.is_complete:
            fill(cx, earlier.type, node)
            return earlier
    record = Record(symbol.name or "anon", node.at, cx.new_space(node.at, cx.space))
    alias = Alias(node.at, record)
    if symbol.name:
        cx.define(symbol, alias)
    if node.members is not None:
        fill(cx, record, node)
    return alias


def fill(cx: Checker, record: Record, node: tree.Structure) -> None:
    space = record.space
    space.prefix += record.name + "."
    record.is_open = True
    record.is_interface = node.is_interface
    for path in node.bases:
        _add_base(cx, record, path)
    if node.path.symbol.name:
        space.names[node.path.symbol] = Alias(node.at, record)
    # A struct inside a function sees that function's types and constants.
    outer = cx.space
    was_in_record = cx.record_depth
    cx.space = space
    cx.record_depth = cx.scopes.depth
    last: Field | None = None
    for member in node.members or []:
        if isinstance(member, tree.Variables) and _declares_fields(member):
            last = _add_fields(cx, record, member, last)
        elif isinstance(member, Skipped):
            record.add_member(Field(member.at, "", POISON, record), Member("", POISON))
        else:
            cx.statement(member)
    cx.record_depth = was_in_record
    cx.space = outer
    record.settle()
    record.item_count = sum([item_count(field.type) for field in record.fields])
    record.is_complete = True
    cx.within_limits(record, node.at)


def _declares_fields(node: tree.Variables) -> bool:
    return not node.is_typedef and not node.type_name.modifiers & modifiers.STATIC


def _add_base(cx: Checker, record: Record, path: tree.Path) -> None:
    base = cx.resolve_type(tree.TypeName(path.at, 0, path))
    if isinstance(base, Record) and base.is_interface:
        return
    if not isinstance(base, Record) or not base.is_complete or record.base is not None:
        if base is not POISON:
            cx.report.error(path.at, "a struct can only derive from one complete struct")
        return
    record.base = base
    record.space.used.append(base.space)
    field = Field(path.at, "", base, record)
    record.fields.append(field)
    record.add_member(field, Member(base.name, base, path.at))


def new_member(cx: Checker, declarator: tree.Declarator, type_: Type, given: int) -> Member:
    """Of a struct or a constant buffer."""
    member = Member(declarator.name.name, type_, declarator.at)
    if ir.without_arrays(type_).kind == ir.MATRIX:
        member.row_major = type_names.majorness(cx, given) == modifiers.COLUMN_MAJOR
    if cx.is_glslang and type_.kind == ir.VECTOR and type_.width == 64 and not cx.options.layout:
        member.alignment = 32 if type_.count > 2 else 8 * type_.count
    if given & modifiers.PRECISE:
        member.annotate().qualifiers |= PRECISE
        cx.module.traits |= USES_PRECISE
    return member


def _add_fields(
    cx: Checker, record: Record, node: tree.Variables, last: Field | None
) -> Field | None:
    """Gives the field that is then the last."""
    alias = type_names.resolve(cx, node.type_name)
    given = alias.modifiers | node.type_name.modifiers
    attributes.check(cx, node.attributes, attributes.ON_FIELD)
    type_names.check_modifiers(cx, node.type_name, alias.type, modifiers.NOT_ON_FIELDS)
    for declarator in node.declarators:
        type_ = type_names.with_dimensions(cx, alias.type, declarator.dimensions)
        if not type_names.is_complete(type_) or type_ is ir.STRING:
            cx.report.error(declarator.at, f"a field cannot have the type '{cx.spell(type_)}'")
            type_ = POISON
        if declarator.initializer is not None:
            cx.report.error(declarator.initializer.at, "a field cannot have an initializer")
        field = Field(declarator.at, declarator.name.name, type_, record)
        if field.name:
            cx.define(declarator.name, field)
            if record.space.names[declarator.name] is not field:
                continue
        field.modifiers = given
        field.attributes = node.attributes
        if declarator.suffixes is not None:
            _read_suffixes(cx, field, declarator.suffixes)
        if not field.name and not field.bits:
            last = None
            continue
        if last is None or not _shares_word(last, field):
            member = new_member(cx, declarator, _word(type_) if field.bits else type_, given)
            offset = attributes.find(field.attributes, "vk::offset")
            if offset is not None:
                member.offset = cx.attribute_number(offset)
                cx.sets_offsets = True
            record.add_member(field, member)
        if field.name:
            record.fields.append(field)
        last = field
    return last


def _read_suffixes(cx: Checker, field: Field, suffixes: tree.Suffixes) -> None:
    bits = suffixes.bits
    if suffixes.attributes:
        field.attributes = field.attributes + suffixes.attributes
    if isinstance(bits, Name):
        meaning = lookup.look_up(cx, bits.symbol)
        is_width = isinstance(meaning, ValueMeaning) and meaning.value.known == NOW
        if not is_width or not cx.is_modern or field.type.family == ir.FLOAT:
            field.semantic = suffixes.semantic
            return
    if bits is None or field.type is POISON:
        return
    width = cx.constant_integer(bits, "the width of a bit field")
    if not cx.is_modern:
        cx.report.error(bits.at, "bit fields need HLSL 2021")
    elif field.type.kind != ir.SCALAR or field.type.family == ir.FLOAT:
        cx.report.error(field.at, "a bit field must be an integer or a 'bool'")
    elif width is not None and not (1 if field.name else 0) <= width <= field.type.width:
        cx.report.error(bits.at, f"this bit field must have from 1 to {field.type.width} bits")
    else:
        field.bits = width or 0


def _word(type_: Type) -> Type:
    """The type of the member that holds a bit field."""
    return ir.U32 if type_.family == ir.BOOLEAN else type_.scalar


def _shares_word(last: Field, field: Field) -> bool:
    if not field.bits or not last.bits:
        return False
    end = last.shift + last.bits
    if _word(last.type) is not _word(field.type) or end + field.bits > field.type.width:
        return False
    field.index = last.index
    field.shift = end
    return True


def _define_enumeration(cx: Checker, node: tree.Enumeration) -> Alias:
    type_ = ir.I32 if node.underlying is None else cx.resolve_type(node.underlying)
    if type_.kind != ir.SCALAR or type_.family == ir.FLOAT:
        if type_ is not POISON:
            cx.report.error(node.at, "an enumeration must be of an integer type")
        type_ = ir.I32
    if node.name.name:
        type_ = Synonym(node.name.name, type_.scalar, True)
    alias = Alias(node.at, type_)
    space = alias.space = cx.new_space(node.at, cx.space)
    if node.name.name:
        cx.define(node.name, alias)
    outer = cx.space
    number = 0
    for enumerator in node.enumerators:
        if enumerator.initializer is not None:
            cx.space = space
            number = cx.constant_integer(enumerator.initializer, "an enumerator") or 0
            cx.space = outer
        meaning = ValueMeaning(enumerator.at, constant(type_, number))
        if node.is_scoped and enumerator.name in space.names:
            cx.report.error(enumerator.at, f"'{enumerator.name.name}' is already declared")
        space.names[enumerator.name] = meaning
        if not node.is_scoped:
            cx.define(enumerator.name, meaning)
        number += 1
    return alias


def open_namespace(cx: Checker, node: tree.Namespace) -> Space:
    if not node.name.name:
        return cx.space
    earlier = cx.own_meaning(node.name)
    if isinstance(earlier, Space):
        return earlier
    space = cx.new_space(node.at, cx.space)
    space.prefix += node.name.name + "::"
    cx.define(node.name, space)
    return space


def use(cx: Checker, node: tree.Using) -> None:
    if node.is_namespace:
        space = lookup.resolve_space(cx, node.path)
        if space is not None and space not in cx.space.used:
            cx.space.used.append(space)
        return
    meaning = lookup.find_path(cx, node.path, "name")
    if isinstance(meaning, Functions):
        functions = functions_named(cx, node.path)
        functions.routines += [r for r in meaning.routines if r not in functions.routines]
        functions.templates += [t for t in meaning.templates if t not in functions.templates]
        functions.takes_places = functions.takes_places or meaning.takes_places
    elif meaning is not None:
        # A meaning belongs to one scope, so the name goes into a space of its own.
        space = cx.new_space(node.at, None)
        space.names[node.path.symbol] = meaning
        cx.space.used.append(space)
