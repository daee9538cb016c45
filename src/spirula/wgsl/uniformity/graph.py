"""What depends on what within one function. A node is an integer, with at most two edges."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from spirula.source.files import NOWHERE
from spirula.wgsl.syntax.bindings import Binding

UNIFORM: Final[i64] = 0
ENTRY: Final[i64] = 1
"""Control flow on entry. Two nodes a parameter follow: its value, and what it points to."""

RESULT: Final = -1
SHARED: Final = -2
"""No output of the function, but something that several outputs depend on."""

_LEAF: Final[i64] = -1

Values = dict[Binding, int]


def parameter_node(index: i64) -> i64:
    return ENTRY + 1 + 2 * index


@final
class Dependence:
    """What one output of a function depends on.

    `sources` counts through the function's inputs and then the dependences before this one, so
    that many pointer parameters which depend on one another cost no more than their number.
    """

    def __init__(self, output: int) -> None:
        self.output = output
        """The position of a pointer parameter, `RESULT` or `SHARED`."""
        self.sources: list[int] = []
        self.varying_at: i64 = NOWHERE


@final
class Graph:
    def __init__(self, parameters: i64) -> None:
        self.inputs = parameter_node(parameters)
        """The nodes below this one stand for what the caller supplies."""
        self._edges = vec[i64]([_LEAF] * (2 * self.inputs))

    def join(self, first: i64, second: i64) -> i64:
        if first in (second, UNIFORM):
            return second
        return first if second == UNIFORM else self._add(first, second)

    def varying(self, at: i64) -> i64:
        """A leaf for something at `at` that may differ between invocations."""
        return self._add(_LEAF, at)

    def origin(self, leaf: i64) -> i64:
        return self._edges[2 * leaf + 1]

    def loop_head(self, initial: i64) -> i64:
        return self._add(initial, UNIFORM)

    def close_loop(self, head: i64, latest: i64) -> None:
        self._edges[2 * head + 1] = latest

    def _add(self, first: i64, second: i64) -> i64:
        self._edges = append(append(self._edges, first), second)
        return len(self._edges) // 2 - 1

    def leaves(self, start: i64, seen: set[int], stops: set[int]) -> list[int]:
        """The leaves and `stops` that `start` depends on, through nodes that are not `seen` yet."""
        found: list[int] = []
        pending: list[int] = [start]
        while pending:
            node = pending.pop()
            if node != UNIFORM and node not in seen:
                seen.add(node)
                if self._edges[2 * node] == _LEAF or node in stops:
                    found.append(node)
                else:
                    pending.append(self._edges[2 * node])
                    pending.append(self._edges[2 * node + 1])
        return found

    def dependences(self, outputs: dict[int, int]) -> list[Dependence]:
        """`outputs` has the node of each output."""
        dependences: list[Dependence] = []
        steps = [(node, output) for output, node in outputs.items()]
        if len(steps) > 1:
            steps += [(node, SHARED) for node in self._shared(outputs)[: len(steps)]]
        places: dict[int, int] = {}
        earlier: set[int] = set()
        for node, output in sorted(steps):
            dependence = Dependence(output)
            for leaf in self.leaves(node, set(), earlier):
                if leaf < self.inputs or leaf in earlier:
                    dependence.sources.append(places.get(leaf, leaf))
                else:
                    dependence.varying_at = self.origin(leaf)
            earlier.add(node)
            places[node] = self.inputs + len(dependences)
            dependences.append(dependence)
        return dependences

    def _shared(self, outputs: dict[int, int]) -> list[int]:
        """The nodes at which the way from one output runs into that from another."""
        reached: set[int] = set()
        shared: set[int] = set()
        for node in outputs.values():
            seen: set[int] = set()
            for end in self.leaves(node, seen, reached):
                if self._edges[2 * end] != _LEAF:
                    shared.add(end)
            reached.update(seen)
        return sorted(shared)

    def apply(self, dependence: Dependence, sources: list[int]) -> i64:
        """The caller's node for an output, which joins its nodes for the `sources`."""
        node = UNIFORM if dependence.varying_at == NOWHERE else self.varying(dependence.varying_at)
        for source in dependence.sources:
            node = self.join(node, sources[source])
        sources.append(node)
        return node


@final
class Variables:
    """The node of each local variable's value, as layers of changes: one for each open branch.

    Reading through the first layer of a loop makes a node there for the value at the loop's head,
    so only the variables that a loop touches cost anything.
    """

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._layers: list[Values] = [{}]
        self._is_loop = [False]

    def read(self, variable: Binding) -> i64:
        layers = self._layers
        count: i64 = len(layers)
        level = count - 1
        while level > 0 and variable not in layers[level]:
            level -= 1
        node: i64 = layers[level].get(variable, UNIFORM)
        for above in range(level + 1, count):
            if self._is_loop[above]:
                layers[above][variable] = node = self._graph.loop_head(node)
        return node

    def write(self, variable: Binding, node: i64) -> None:
        self._layers[-1][variable] = node

    def update(self, values: Values) -> None:
        self._layers[-1].update(values)

    def open(self, is_loop: bool = False) -> i64:
        """Begin a layer, and return its level."""
        self._layers.append({})
        self._is_loop.append(is_loop)
        return len(self._layers) - 1

    def close(self) -> Values:
        self._is_loop.pop()
        return self._layers.pop()

    def changes(self, level: i64) -> Values:
        """What has been written in the layers from `level` up."""
        values: Values = {}
        for layer in self._layers[level:]:
            values.update(layer)
        return values

    def merged(self, paths: list[Values]) -> Values:
        """The values where `paths` meet. A path that leaves a variable alone brings its value."""
        if len(paths) == 1:
            return paths[0]
        values: Values = {}
        writers: dict[Binding, int] = {}
        for path in paths:
            for variable, node in path.items():
                values[variable] = self._graph.join(values.get(variable, UNIFORM), node)
                writers[variable] = writers.get(variable, 0) + 1
        for variable, count in writers.items():
            if count < len(paths):
                values[variable] = self._graph.join(values[variable], self.read(variable))
        return values
