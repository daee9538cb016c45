"""Compiles permutations in batches on any executor, with a bounded number of them under way."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Executor, Future
from itertools import islice
from typing import NamedTuple

from spirula.build.shaders import Permutation, Shader
from spirula.build.snapshot import Files, Snapshot
from spirula.build.worker import Order, Outcome, compiler_identity, fulfil

BATCH_SIZE = 64
"""Permutations in one task: enough to dwarf the cost of sending it."""
_BATCHES_UNDER_WAY = 128


class Lot(NamedTuple):
    """Consecutive permutations of one shader."""

    shader: Shader
    permutations: list[Permutation]


class Engine:
    def __init__(
        self, snapshot: Snapshot, executor: Executor | None, batch_size: int = BATCH_SIZE
    ) -> None:
        """With no executor, the work is done in the calling thread."""
        self._snapshot = snapshot
        self._executor = executor
        self._batch_size = batch_size
        self._identity = compiler_identity()
        self._files: dict[Shader, Files] = {}

    def run(
        self, work: Iterable[tuple[Shader, Iterable[Permutation]]]
    ) -> Generator[tuple[Lot, list[Outcome]], None, None]:
        """The outcomes, in the order of the work."""
        window = _BATCHES_UNDER_WAY if self._executor else 1
        under_way: deque[tuple[list[Lot], list[Order], Future[list[list[Outcome]]]]] = deque()
        batches = self._batches(work)
        try:
            while True:
                for lots in islice(batches, window - len(under_way)):
                    orders = [self._order(*lot) for lot in lots]
                    under_way.append((lots, orders, self._submit(orders)))
                if not under_way:
                    return
                lots, orders, future = under_way.popleft()
                for lot, order, outcomes in zip(lots, orders, future.result(), strict=True):
                    yield lot, self._completed(lot, order, outcomes)
        finally:
            for _, _, future in under_way:
                future.cancel()

    def _batches(self, work: Iterable[tuple[Shader, Iterable[Permutation]]]) -> Iterator[list[Lot]]:
        lots: list[Lot] = []
        room = self._batch_size
        for shader, permutations in work:
            remaining = iter(permutations)
            while some := list(islice(remaining, room)):
                lots.append(Lot(shader, some))
                room -= len(some)
                if not room:
                    yield lots
                    lots, room = [], self._batch_size
        if lots:
            yield lots

    def _order(self, shader: Shader, permutations: list[Permutation]) -> Order:
        if shader not in self._files:
            folders = shader.keywords.get("include_dirs", [])
            self._files[shader] = self._snapshot.likely_inputs(shader.source, folders)
        defines = [shader.defines(each) for each in permutations]
        fault = self._snapshot.fault_of(shader.source)
        return Order(shader.source, shader.keywords, defines, self._files[shader], fault)

    def _submit(self, orders: list[Order]) -> Future[list[list[Outcome]]]:
        if self._executor is not None:
            return self._executor.submit(fulfil, self._identity, orders)
        future: Future[list[list[Outcome]]] = Future()
        future.set_result(fulfil(self._identity, orders))
        return future

    def _completed(self, lot: Lot, order: Order, outcomes: list[Outcome]) -> list[Outcome]:
        """Order a lot again for as long as it looks for files that it was not sent."""
        while lacking := set().union(*[each.inputs for each in outcomes]) - order.files.keys():
            found = {path: self._snapshot.read(path) for path in lacking}
            # A new dict, since earlier orders may be on their way with the old one.
            self._files[lot.shader] = self._files[lot.shader] | found
            order = self._order(*lot)
            (outcomes,) = self._submit([order]).result()
        return outcomes
