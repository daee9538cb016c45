"""The function that Vulkan calls: it reads inputs, calls the source's, and writes outputs."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from spirula.cfamily.tree import Attribute
from spirula.front import memory
from spirula.front.overloads import IN, OUT
from spirula.front.places import Place, at_pointer, rvalue, spilled
from spirula.hlsl import attributes, bodies, resources
from spirula.hlsl.context import Checker
from spirula.hlsl.intrinsics.pipelines import RAY_STAGES
from spirula.hlsl.meanings import Routine
from spirula.hlsl.stages import modes, semantics
from spirula.hlsl.stages.interface import Interface
from spirula.hlsl.stages.varyings import Flattener, Varying
from spirula.hlsl.syntax import modifiers
from spirula.hlsl.types import HOLDS_RESOURCE, Record, Stream
from spirula.ir import codes, device_ops, ops
from spirula.ir import types as ir
from spirula.ir.annotations import READ_ONLY
from spirula.ir.module import EntryPoint
from spirula.ir.types import Type
from spirula.ir.values import NEEDS_LEGALIZING, Function, Value, zero
from spirula.options import stages

# For each stage, the points of its inputs, of its inputs for each vertex, and of its outputs.
_POINTS: Final = {
    stages.VERTEX: (semantics.VS_IN, "", semantics.VS_OUT),
    stages.TESS_CONTROL: (semantics.HS_IN, semantics.HS_CP_IN, semantics.HS_CP_OUT),
    stages.TESS_EVALUATION: (semantics.DS_IN, semantics.DS_CP_IN, semantics.DS_OUT),
    stages.GEOMETRY: (semantics.GS_IN, semantics.GS_V_IN, semantics.GS_OUT),
    stages.FRAGMENT: (semantics.PS_IN, "", semantics.PS_OUT),
    stages.COMPUTE: (semantics.CS_IN, "", ""),
    stages.TASK: (semantics.MS_IN, "", ""),
    stages.MESH: (semantics.MS_IN, "", ""),
}
_PRIMITIVES: Final = {
    modifiers.POINT: (codes.MODE_INPUT_POINTS, 1),
    modifiers.LINE: (codes.MODE_INPUT_LINES, 2),
    modifiers.TRIANGLE: (codes.MODE_TRIANGLES, 3),
    modifiers.LINE_ADJACENT: (codes.MODE_INPUT_LINES_ADJACENCY, 4),
    modifiers.TRIANGLE_ADJACENT: (codes.MODE_INPUT_TRIANGLES_ADJACENCY, 6),
}
_STREAMS: Final = {
    "PointStream": codes.MODE_OUTPUT_POINTS,
    "LineStream": codes.MODE_OUTPUT_LINE_STRIP,
    "TriangleStream": codes.MODE_OUTPUT_TRIANGLE_STRIP,
}
_INDICES: Final = {
    codes.MODE_OUTPUT_POINTS: (codes.BUILTIN_PRIMITIVE_POINT_INDICES_EXT, 1),
    codes.MODE_OUTPUT_LINES_EXT: (codes.BUILTIN_PRIMITIVE_LINE_INDICES_EXT, 2),
    codes.MODE_OUTPUT_TRIANGLES_EXT: (codes.BUILTIN_PRIMITIVE_TRIANGLE_INDICES_EXT, 3),
}
_PAYLOAD: Final = codes.STORAGE_INCOMING_RAY_PAYLOAD_KHR
_RAY_PARAMETERS: Final[dict[str, list[int]]] = {
    stages.ANY_HIT: [_PAYLOAD, codes.STORAGE_HIT_ATTRIBUTE_KHR],
    stages.CLOSEST_HIT: [_PAYLOAD, codes.STORAGE_HIT_ATTRIBUTE_KHR],
    stages.MISS: [_PAYLOAD],
    stages.CALLABLE: [codes.STORAGE_INCOMING_CALLABLE_DATA_KHR],
}
_PER_VERTEX: Final = modifiers.PRIMITIVE | modifiers.INPUT_PATCH | modifiers.OUTPUT_PATCH


@final
class _Link:
    """How a parameter is tied to the interface."""

    def __init__(self) -> None:
        self.source: Varying | None = None
        self.target: Varying | None = None
        self.value: Value | None = None
        """What it is given if it has no `source`."""


@final
class _Plan:
    """One function that the wrapper calls."""

    def __init__(self, routine: Routine) -> None:
        self.routine = routine
        self.links = [_Link() for _ in routine.parameters]
        self.result: Varying | None = None


def wrap(cx: Checker, routine: Routine, stage: str, name: str) -> None:
    entry = EntryPoint(name, stage, Function(name, ir.VOID, routine.node.at))
    cx.module.entry_points.append(entry)
    cx.module.functions.append(entry.function)
    routine.function.name = f"src.{routine.name}"
    cx.build.begin(entry.function)
    cx.build.at = cx.report.progress = routine.node.at
    viewpoint = cx.visit(routine.space)
    modes.set_modes(cx, entry, routine)
    cx.resume(viewpoint)
    if cx.startup.body:
        cx.calls.add(entry.function, cx.build.call(cx.startup, []))
    if stage in RAY_STAGES:
        _wrap_ray_shader(cx, entry, routine)
    else:
        _Wrapper(cx, entry).build(routine)


def _wrap_ray_shader(cx: Checker, entry: EntryPoint, routine: Routine) -> None:
    """The shader works on a copy of its payload, unless it may end with no return."""
    build = cx.build
    storages = _RAY_PARAMETERS.get(entry.stage, [])
    if len(routine.parameters) != len(storages) or routine.result is not ir.VOID:
        count = ["no parameters", "one parameter", "two parameters"][len(storages)]
        cx.report.error(routine.node.at, f"a {entry.stage} shader has {count} and no result")
        return
    args: list[Value] = []
    for position, storage in enumerate(storages):
        node = routine.node.parameters[position]
        type_ = routine.parameters[position]
        is_read = storage == codes.STORAGE_HIT_ATTRIBUTE_KHR
        if not isinstance(type_, Record) or type_.traits & HOLDS_RESOURCE:
            cx.report.error(node.at, "this parameter must be a struct with no resources in it")
        elif (routine.modes[position] == IN) != is_read:
            cx.report.error(node.at, f"this parameter must be '{'in' if is_read else 'inout'}'")
        variable = cx.module.add_global(node.declarator.name.name, type_, storage, node.at)
        entry.interface.append(variable)
        args.append(build.load(variable) if is_read else variable)
    if not args or (cx.ends_any_hit and entry.stage == stages.ANY_HIT):
        cx.must_inline(routine)
        cx.calls.add(entry.function, build.call(routine.function, args))
        return
    copy = spilled(build, build.load(args[0]))
    cx.calls.add(entry.function, build.call(routine.function, [copy.root, *args[1:]]))
    build.store(args[0], copy.load(build))


@final
class _Wrapper:
    def __init__(self, cx: Checker, entry: EntryPoint) -> None:
        self._cx = cx
        self._entry = entry
        self._flattener = Flattener(cx)
        self._interface = Interface(cx, entry)
        self._patch: Varying | None = None
        """A hull shader's input."""

    def build(self, routine: Routine) -> None:
        cx = self._cx
        stage = self._entry.stage
        is_hull = stage == stages.TESS_CONTROL
        points = self._entry.modes[codes.MODE_OUTPUT_VERTICES][0] if is_hull else 0
        main = self._plan(routine, _POINTS[stage][2], points)
        constants = self._plan_patch_constants(main) if is_hull else None
        self._check_primitives(routine)
        if cx.report.error_count:
            return
        self._interface.declare(self._flattener.leaves)
        if stage == stages.MESH:
            self._bind_mesh(main)
        if not is_hull:
            self._call(main, None)
            return
        build = cx.build
        point = build.load(self._interface.builtin(codes.BUILTIN_INVOCATION_ID, ir.U32, False))
        self._call(main, point)
        if constants is not None:
            # One invocation makes the patch's constants, once all have written their points.
            memory.control_barrier(build, codes.SCOPE_WORKGROUP, codes.SCOPE_INVOCATION, 0)
            build.block = build.if_(build.compare(ops.EQUAL, point, zero(point.type))).then
            self._call(constants, None)

    # Planning.

    def _plan(self, routine: Routine, outputs: str, vertices: int) -> _Plan:
        plan = _Plan(routine)
        node = routine.node
        if routine.result is not ir.VOID:
            name = "@entryPointOutput" if self._cx.is_glslang else routine.name
            root = Varying(node.at, name, routine.result, outputs, vertices)
            semantic = "" if node.suffixes is None else node.suffixes.semantic
            plan.result = self._flatten(root, semantic, node.attributes, node.result.modifiers)
        for position in range(len(routine.parameters)):
            self._link(routine, position, plan.links[position], outputs, vertices)
        for shadow in routine.shadows:
            leaf = _leaf_at(plan.links[shadow.position].source, shadow.path)
            if leaf is None or leaf.point != semantics.PS_IN:
                self._cx.report.error(shadow.at, "this is not an input of a pixel shader")
            elif shadow.per_vertex:
                if not leaf.modifiers & modifiers.NO_INTERPOLATION or leaf.system_value:
                    self._cx.report.error(shadow.at, f"'{leaf.name}' must be 'nointerpolation'")
                # As in DXC, every input that is not interpolated is then read by vertex.
                for other in self._flattener.leaves:
                    is_flat = other.modifiers & modifiers.NO_INTERPOLATION != 0
                    other.is_per_vertex = is_flat and not other.is_output and not other.system_value
        return plan

    def _flatten(
        self, root: Varying, semantic: str, given: list[Attribute], words: i64
    ) -> Varying | None:
        if root.point:
            return self._flattener.flatten(root, semantic, given, words)
        if not self._cx.is_glslang and root.type.leaves:
            self._cx.report.error(root.at, f"a {self._entry.stage} shader cannot have this")
        return None

    def _flatten_parameter(
        self, routine: Routine, position: int, type_: Type, point: str, vertices: int
    ) -> Varying | None:
        node = routine.node.parameters[position]
        suffixes = node.declarator.suffixes
        root = Varying(node.at, node.declarator.name.name, type_, point, vertices)
        given = node.attributes if suffixes is None else node.attributes + suffixes.attributes
        semantic = "" if suffixes is None else suffixes.semantic
        return self._flatten(root, semantic, given, routine.modifiers[position])

    def _link(
        self, routine: Routine, position: int, link: _Link, outputs: str, vertices: int
    ) -> None:
        cx = self._cx
        node = routine.node.parameters[position]
        type_ = routine.parameters[position]
        words = routine.modifiers[position]
        inputs, vertex_inputs, _ = _POINTS[self._entry.stage]
        has_semantic = (
            node.declarator.suffixes is not None and node.declarator.suffixes.semantic != ""
        )
        is_uniform = words & modifiers.UNIFORM and (
            cx.is_glslang or not (has_semantic or type_.kind == ir.STRUCT)
        )
        if is_uniform or type_.traits & HOLDS_RESOURCE:
            link.value = resources.declare(cx, node.attributes, node.declarator, type_, words)
        elif isinstance(type_, Stream):
            self._link_stream(routine, position, link, type_)
        elif words & modifiers.MESH_BOUND:
            self._link_mesh(routine, position, link)
        elif words & _PER_VERTEX and (vertex_inputs or not cx.is_glslang):
            if type_.kind != ir.ARRAY:
                cx.report.error(node.at, "this parameter must be an array of vertices")
            elif outputs != semantics.PC_OUT or (
                words & modifiers.INPUT_PATCH and self._patch is None
            ):
                link.source = self._flatten_parameter(
                    routine, position, type_.element, vertex_inputs, type_.count
                )
                self._patch = link.source
        else:
            if routine.modes[position] != OUT:
                link.source = self._flatten_parameter(routine, position, type_, inputs, 0)
            if routine.modes[position] != IN:
                link.target = self._flatten_parameter(routine, position, type_, outputs, vertices)

    def _link_stream(self, routine: Routine, position: int, link: _Link, stream: Stream) -> None:
        at = routine.node.parameters[position].at
        if self._entry.stage != stages.GEOMETRY:
            self._cx.report.error(at, "only a geometry shader has a stream")
        elif any(mode in self._entry.modes for mode in _STREAMS.values()) or stream.emit.body:
            self._cx.report.error(at, "more than one output stream is not supported")
        else:
            self._entry.modes[_STREAMS[stream.kind_name]] = []
            link.target = self._flatten_parameter(
                routine, position, stream.content, semantics.GS_OUT, 0
            )

    def _check_primitives(self, routine: Routine) -> None:
        if self._entry.stage != stages.GEOMETRY:
            return
        found = 0
        for position, words in enumerate(routine.modifiers):
            primitive = _PRIMITIVES.get(words & modifiers.PRIMITIVE)
            if primitive is not None:
                self._entry.modes[primitive[0]] = []
                at = routine.node.parameters[position].at
                if found not in (0, primitive[0]):
                    self._cx.report.error(at, "a geometry shader takes one kind of primitive")
                elif routine.parameters[position].count != primitive[1]:
                    text = f"this primitive has {primitive[1]} vertices"
                    self._cx.report.warning(at, text, "primitive-size")
                found = primitive[0]
        if not found or not any(mode in self._entry.modes for mode in _STREAMS.values()):
            text = "a geometry shader needs a primitive as input, and a stream as output"
            self._cx.report.error(routine.node.at, text)

    def _plan_patch_constants(self, main: _Plan) -> _Plan | None:
        cx = self._cx
        name = "patchconstantfunc"
        attribute = (
            modes.attribute_of(main.routine, name)
            if cx.is_glslang
            else modes.required(cx, main.routine, name)
        )
        if attribute is None:
            return None
        name = attributes.text_of(cx, attribute)
        found = [routine for routine in cx.routines if routine.name == name and not routine.owner]
        if not found:
            cx.report.error(attribute.at, f"there is no function '{name}'")
            return None
        plan = self._plan(found[-1], semantics.PC_OUT, 0)
        output = main.result or next((link.target for link in main.links if link.target), None)
        for position, words in enumerate(plan.routine.modifiers):
            if words & _PER_VERTEX:
                source = plan.links[position].source = (
                    self._patch if words & modifiers.INPUT_PATCH else output
                )
                wanted = None if source is None else cx.module.array(source.type, source.vertices)
                if plan.routine.parameters[position] is not wanted:
                    text = f"this patch is not the one that '{main.routine.name}' has"
                    cx.report.error(plan.routine.node.parameters[position].at, text)
        return plan

    def _link_mesh(self, routine: Routine, position: int, link: _Link) -> None:
        cx = self._cx
        entry = self._entry
        node = routine.node.parameters[position]
        type_ = routine.parameters[position]
        kind = routine.modifiers[position] & modifiers.MESH_BOUND
        earlier = [words & modifiers.MESH_BOUND for words in routine.modifiers[:position]]
        is_payload = kind == modifiers.PAYLOAD
        if entry.stage != stages.MESH or kind in earlier or kind & kind - 1:
            cx.report.error(node.at, "only a mesh shader has such a parameter, and only one")
        elif routine.modes[position] != (IN if is_payload else OUT):
            cx.report.error(node.at, f"this parameter must be '{'in' if is_payload else 'out'}'")
        elif is_payload:
            storage = codes.STORAGE_TASK_PAYLOAD_WORKGROUP_EXT
            variable = cx.module.add_global(node.declarator.name.name, type_, storage, node.at)
            entry.interface.append(variable)
            link.value = at_pointer(variable, READ_ONLY)
        elif type_.kind != ir.ARRAY:
            cx.report.error(node.at, "this parameter must be an array")
        else:
            is_vertices = kind == modifiers.VERTICES
            mode = codes.MODE_OUTPUT_VERTICES if is_vertices else codes.MODE_OUTPUT_PRIMITIVES_EXT
            if entry.modes.setdefault(mode, [type_.count]) != [type_.count]:
                text = "there must be as many 'indices' as 'primitives'"
                cx.report.error(routine.node.at, text).note(node.at, "this is the later of them")
            if kind == modifiers.INDICES:
                link.value = self._indices(type_, node.at)
            else:
                point = semantics.MS_OUT if is_vertices else semantics.MS_P_OUT
                link.target = self._flatten_parameter(
                    routine, position, type_.element, point, type_.count
                )

    def _indices(self, type_: Type, at: i64) -> Value:
        for mode, (builtin, corners) in _INDICES.items():
            if mode in self._entry.modes and type_.element is ir.vector(ir.U32, corners):
                return at_pointer(self._interface.builtin(builtin, type_, True))
        return self._cx.fail(
            at, "'indices' must be an array of uint, uint2 or uint3, by the topology"
        )

    # Building.

    def _bind_mesh(self, main: _Plan) -> None:
        """Threads write straight to the outputs, so functions that name them have waited."""
        cx = self._cx
        cx.mesh_places = {}
        for link, words in zip(main.links, main.routine.modifiers, strict=True):
            if words & modifiers.MESH_BOUND:
                place = link.value if link.target is None else self._interface.whole(link.target)
                assert isinstance(place, Place)
                cx.mesh_places[words & modifiers.MESH_BOUND] = place
        if modifiers.VERTICES not in cx.mesh_places or modifiers.INDICES not in cx.mesh_places:
            cx.report.error(main.routine.node.at, "a mesh shader needs 'vertices' and 'indices'")
        bodies.check_mesh_functions(cx, main.routine)

    def _call(self, plan: _Plan, vertex: Value | None) -> None:
        build = self._cx.build
        routine = plan.routine
        args: list[Value] = []
        results: list[tuple[Value, Varying]] = []
        for position, link in enumerate(plan.links):
            type_ = routine.parameters[position]
            if routine.modifiers[position] & modifiers.MESH_BOUND:
                continue
            if isinstance(type_, Stream) and link.target is not None:
                self._define_emit(type_, link.target)
            given = link.value if link.source is None else self._interface.whole(link.source)
            if routine.modes[position] == IN:
                args.append(zero(type_) if given is None else rvalue(build, given))
                continue
            copy = (
                at_pointer(build.local("", type_))
                if given is None
                else spilled(build, rvalue(build, given))
            )
            args.append(copy.root)
            if link.target is not None:
                results.append((copy, link.target))
        self._fill_shadows(plan)
        call = build.call(routine.function, args)
        self._cx.calls.add(build.function, call)
        if plan.result is not None:
            results.insert(0, (call, plan.result))
        for value, varying in results:
            self._write(varying, vertex, rvalue(build, value))

    def _write(self, varying: Varying, vertex: Value | None, value: Value) -> None:
        place = self._interface.place(varying, vertex)
        if isinstance(place, Place):
            place.store(self._cx.build, value)

    def _define_emit(self, stream: Stream, output: Varying) -> None:
        build = self._cx.build
        function, block = build.function, build.block
        self._cx.module.functions.append(stream.emit)
        build.begin(stream.emit)
        self._write(output, None, stream.emit.parameters[0])
        build.emit(device_ops.EMIT_VERTEX, ir.VOID, [])
        build.function, build.block = function, block

    def _fill_shadows(self, plan: _Plan) -> None:
        build = self._cx.build
        for shadow in plan.routine.shadows:
            leaf = _leaf_at(plan.links[shadow.position].source, shadow.path)
            variable = None if leaf is None else leaf.variable
            if variable is None or variable.type is not shadow.variable.type.element:
                self._cx.report.error(shadow.at, "this input cannot be interpolated so")
            else:
                build.note(NEEDS_LEGALIZING)
                build.store(shadow.variable, variable)


def _leaf_at(varying: Varying | None, path: list[int]) -> Varying | None:
    for index in path:
        varying = None if varying is None or not varying.parts else varying.parts[index]
    return varying
