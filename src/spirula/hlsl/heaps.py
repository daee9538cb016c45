"""`ResourceDescriptorHeap[i]` and `SamplerDescriptorHeap[i]`, which become what takes them.

Each type has an unbounded array of its own, and all those of one heap share a binding.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.hlsl import places, resources, types
from spirula.hlsl.context import Checker
from spirula.ir.types import Type
from spirula.ir.values import Value

HEAPS: Final = {heap.name: heap for heap in (types.RESOURCE_HEAP, types.SAMPLER_HEAP)}


@final
class Entry(Value):
    def __init__(self, heap: Type, index: Value) -> None:
        super().__init__(types.HEAP_SAMPLER if heap is types.SAMPLER_HEAP else types.HEAP_RESOURCE)
        self.index = index


def resource(cx: Checker, entry: Entry, type_: Type, at: i64) -> Value:
    view = cx.heap_views.get(type_)
    if view is None:
        heap = "sampler" if entry.type is types.HEAP_SAMPLER else "resource"
        view = cx.heap_views[type_] = resources.declare_heap_view(cx, heap, type_, at)
    return places.element(cx.build, view, entry.index)
