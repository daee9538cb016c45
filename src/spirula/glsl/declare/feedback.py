"""Transform feedback and vertex streams: the `xfb_` and `stream` qualifiers of outputs."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from spirula.glsl.context import Capture, GlslContext
from spirula.glsl.declare import layouts
from spirula.glsl.declare.qualifiers import Qualifiers
from spirula.ir import codes
from spirula.ir.annotations import UNSET, Annotations
from spirula.ir.layout import DIRECT3D_STRUCTURED, Layout, round_up
from spirula.ir.types import HAS_RUNTIME_ARRAY, Struct, Type
from spirula.ir.values import Global

_BUFFERS: Final = 4


def set_defaults(cx: GlslContext, gathered: Qualifiers, at: i64) -> None:
    """For `layout(...) out;`."""
    if gathered.layout_kinds & layouts.STREAM:
        cx.defaults.stream = gathered.number("stream")
    if gathered.layout_kinds & layouts.XFB_BUFFER:
        cx.defaults.xfb_buffer = _buffer(cx, gathered, cx.defaults.xfb_buffer, at)


def capture_variable(cx: GlslContext, gathered: Qualifiers, variable: Global) -> None:
    if variable.storage != codes.STORAGE_OUTPUT:
        return
    _set_stream(cx, gathered, variable)
    if gathered.layout_kinds & (layouts.XFB_BUFFER | layouts.XFB_OFFSET):
        buffer = _buffer(cx, gathered, cx.defaults.xfb_buffer, variable.at)
        offset = gathered.number("xfb_offset")
        if offset != UNSET:
            type_ = variable.type.element
            _capture(cx, variable, variable.annotations, type_, buffer, offset, variable.at)


def capture_block(
    cx: GlslContext,
    gathered: Qualifiers,
    members: list[Qualifiers],
    block: Struct,
    variable: Global,
) -> None:
    """An offset on the block captures every member; else only those that have one."""
    if variable.storage != codes.STORAGE_OUTPUT:
        return
    _set_stream(cx, gathered, variable)
    buffer = _buffer(cx, gathered, cx.defaults.xfb_buffer, variable.at)
    following = gathered.number("xfb_offset")
    for position, own in enumerate(members):
        member = block.members[position]
        if _buffer(cx, own, buffer, member.at) != buffer:
            cx.report.error(member.at, "a member's 'xfb_buffer' must be its block's")
        if own.number("stream") not in (UNSET, _stream(cx, gathered)):
            cx.report.error(member.at, "a member's 'stream' must be its block's")
        offset = own.number("xfb_offset")
        if offset == UNSET and following != UNSET:
            offset = (
                round_up(following, _packed(cx, member.type).alignment) if position else following
            )
        if offset != UNSET:
            end = _capture(cx, variable, member.annotate(), member.type, buffer, offset, member.at)
            following = UNSET if following == UNSET else end


def _stream(cx: GlslContext, gathered: Qualifiers) -> i64:
    return (
        gathered.number("stream") if gathered.layout_kinds & layouts.STREAM else cx.defaults.stream
    )


def _set_stream(cx: GlslContext, gathered: Qualifiers, variable: Global) -> None:
    if _stream(cx, gathered) != 0:
        variable.annotations.decorate(codes.DECORATION_STREAM, _stream(cx, gathered))


def _buffer(cx: GlslContext, gathered: Qualifiers, inherited: i64, at: i64) -> i64:
    """The buffer that qualifiers name. Their stride, if they have one, is noted for it."""
    if not gathered.layout_kinds & (layouts.XFB_BUFFER | layouts.XFB_OFFSET):
        return inherited
    cx.entry.modes[codes.MODE_XFB] = []
    buffer = gathered.number("xfb_buffer")
    buffer = inherited if buffer == UNSET else buffer
    if buffer >= _BUFFERS:
        cx.report.error(at, f"'xfb_buffer' must be less than {_BUFFERS}")
    stride = gathered.number("xfb_stride")
    if stride != UNSET and cx.xfb_strides.setdefault(buffer, stride) != stride:
        cx.report.error(at, f"buffer {buffer} already has the stride {cx.xfb_strides[buffer]}")
    return buffer


def _packed(cx: GlslContext, type_: Type) -> Layout:
    """Feedback aligns each number to its own size and no more, as structured buffers do."""
    return cx.module.layouts(DIRECT3D_STRUCTURED).of(type_)


def _capture(
    cx: GlslContext,
    variable: Global,
    target: Annotations,
    type_: Type,
    buffer: i64,
    offset: i64,
    at: i64,
) -> i64:
    if type_.traits & HAS_RUNTIME_ARRAY:
        cx.report.error(at, "an array needs a size to be captured")
    layout = _packed(cx, type_)
    if offset % layout.alignment:
        cx.report.error(at, f"'xfb_offset' must be a multiple of {layout.alignment} here")
    end = offset + layout.size
    for other in cx.captures:
        if other.buffer == buffer and other.start < end and offset < other.end:
            cx.report.error(at, "this overlaps another captured output").note(other.at, "this one")
    target.decorate(codes.DECORATION_OFFSET, offset)
    cx.captures.append(Capture(at, buffer, offset, end, layout.alignment, variable))
    return end


def finish(cx: GlslContext) -> None:
    """Name each captured variable's buffer, whose stride is known only now."""
    for variable, buffer in {c.variable: c.buffer for c in cx.captures}.items():
        held = [capture for capture in cx.captures if capture.buffer == buffer]
        alignment = max([capture.alignment for capture in held])
        needed = round_up(max([capture.end for capture in held]), alignment)
        stride = cx.xfb_strides.get(buffer, needed)
        if stride < needed or stride % alignment:
            rule = f"a multiple of {alignment}, and at least {needed}"
            cx.report.error(held[-1].at, f"the 'xfb_stride' of buffer {buffer} must be {rule}")
        variable.annotations.decorate(codes.DECORATION_XFB_BUFFER, buffer)
        variable.annotations.decorate(codes.DECORATION_XFB_STRIDE, stride)
