"""`spirula.reflect`: describes any SPIR-V module."""

from collections.abc import Mapping

from spirula.ir import codes
from spirula.options import stages
from spirula.reflection.budget import Budget
from spirula.reflection.constants import Constants
from spirula.reflection.index import ModuleIndex, number
from spirula.reflection.interface import stage_variables
from spirula.reflection.model import (
    PUSH_CONSTANT,
    EntryPoint,
    Reflection,
    Resource,
    SpecializationConstant,
    Variable,
)
from spirula.reflection.resources import describe_resource
from spirula.reflection.sourcefacts import UNKNOWN, SourceFacts
from spirula.reflection.typereader import TypeReader
from spirula.source.guard import COMPILING
from spirula.source.spelling import suggestion
from spirula.spirv import grammar
from spirula.spirv.reader import Instruction, InvalidSpirvError, read_string

_STAGES = {
    codes.MODEL_VERTEX: stages.VERTEX,
    codes.MODEL_TESSELLATION_CONTROL: stages.TESS_CONTROL,
    codes.MODEL_TESSELLATION_EVALUATION: stages.TESS_EVALUATION,
    codes.MODEL_GEOMETRY: stages.GEOMETRY,
    codes.MODEL_FRAGMENT: stages.FRAGMENT,
    codes.MODEL_GL_COMPUTE: stages.COMPUTE,
    codes.MODEL_TASK_EXT: stages.TASK,
    codes.MODEL_TASK_NV: stages.TASK,
    codes.MODEL_MESH_EXT: stages.MESH,
    codes.MODEL_MESH_NV: stages.MESH,
    codes.MODEL_RAY_GENERATION_KHR: stages.RAY_GENERATION,
    codes.MODEL_ANY_HIT_KHR: stages.ANY_HIT,
    codes.MODEL_CLOSEST_HIT_KHR: stages.CLOSEST_HIT,
    codes.MODEL_MISS_KHR: stages.MISS,
    codes.MODEL_INTERSECTION_KHR: stages.INTERSECTION,
    codes.MODEL_CALLABLE_KHR: stages.CALLABLE,
}
_LANGUAGES = {
    codes.SOURCE_GLSL: stages.GLSL,
    codes.SOURCE_ESSL: stages.GLSL,
    codes.SOURCE_HLSL: stages.HLSL,
    codes.SOURCE_WGSL: stages.WGSL,
}
_COMPOSITES = (codes.OP_CONSTANT_COMPOSITE, codes.OP_SPEC_CONSTANT_COMPOSITE)

Specialization = Mapping[str | int, bool | int | float]


def reflect(
    spirv: bytes | bytearray | memoryview, specialization: Specialization | None = None
) -> Reflection:
    """Describe a module, with `specialization`'s values (by name or id) in place of the defaults.

    Raises `InvalidSpirvError`, a ValueError, for anything but a well-formed module.
    """
    return describe(bytes(spirv), {}, specialization or {})


def describe(
    spirv: bytes, facts: Mapping[int, SourceFacts], specialization: Specialization
) -> Reflection:
    """`facts` adds what the source says about the module's ids."""
    reflection = _describe_checked(spirv, facts, {})
    if not specialization:
        return reflection
    ids: dict[str | int, int] = {}
    for constant in reflection.specialization_constants:
        ids[constant.name] = ids[constant.id] = constant.id
    for key in specialization.keys() - ids.keys():
        hint = suggestion(str(key), map(str, ids))
        raise ValueError(f"the module has no specialization constant '{key}'{hint}")
    return _describe_checked(
        spirv, facts, {ids[key]: value for key, value in specialization.items()}
    )


def _describe_checked(
    spirv: bytes, facts: Mapping[int, SourceFacts], given: Mapping[int, object]
) -> Reflection:
    try:
        with COMPILING:
            return _Describer(spirv, facts, given).reflection()
    except InvalidSpirvError:
        raise
    except (LookupError, ValueError) as error:
        # An operand is missing, or an id names the wrong kind of thing.
        raise InvalidSpirvError("damaged SPIR-V: its types and variables do not fit") from error


class _Describer:
    def __init__(
        self, spirv: bytes, facts: Mapping[int, SourceFacts], given: Mapping[int, object]
    ) -> None:
        self.index = index = ModuleIndex(spirv)
        self.facts = facts
        self.given = given
        self.constants = Constants(index, given)
        self.types = TypeReader(index, self.constants, Budget(len(spirv)))
        self.workgroup_constant = self.find_workgroup_constant()

    def reflection(self) -> Reflection:
        resources = sorted(self.resources(), key=lambda each: (each.set or 0, each.binding or 0))
        return Reflection(
            tuple(map(self.entry_point, self.index.entry_points)),
            tuple(each for each in resources if each.kind != PUSH_CONSTANT),
            tuple(each for each in resources if each.kind == PUSH_CONSTANT),
            tuple(sorted(self.specialization_constants(), key=lambda each: each.id)),
            _LANGUAGES.get(self.index.language),
        )

    def resources(self) -> list[Resource]:
        functions: dict[str, list[int]] = {}
        for entry in self.index.entry_points:
            functions.setdefault(_stage(entry), []).append(entry.words[1])
        uses = {stage: self.index.used_by(some) for stage, some in functions.items()}
        resources = []
        for variable in self.index.variables:
            users = tuple(stage for stage, used in uses.items() if variable.result in used)
            facts = self.facts.get(variable.result, UNKNOWN)
            if resource := describe_resource(self.index, self.types, variable, users, facts):
                resources.append(resource)
        return resources

    def entry_point(self, entry: Instruction) -> EntryPoint:
        name, end = read_string(entry.words, 2)
        stage = _stage(entry)
        listed = [self.index.definition(id_) for id_ in dict.fromkeys(entry.words[end:])]
        return EntryPoint(
            name,
            stage,
            self.interface(listed, stage, codes.STORAGE_INPUT),
            self.interface(listed, stage, codes.STORAGE_OUTPUT),
            *(self.workgroup(entry) if stage in (stages.COMPUTE, stages.TASK, stages.MESH) else ()),
        )

    def interface(
        self, listed: list[Instruction], stage: str, storage: int
    ) -> tuple[Variable, ...]:
        variables = []
        for each in listed:
            if each.words[0] == storage:
                facts = self.facts.get(each.result, UNKNOWN)
                for variable in stage_variables(self.index, self.types, each, stage, facts):
                    self.types.budget.spend(1, variable.name, variable.semantic or "")
                    variables.append(variable)
        variables.sort(key=lambda each: (each.location is None, each.location or 0, each.component))
        return tuple(variables)

    def find_workgroup_constant(self) -> Instruction | None:
        """One that is decorated as the size outranks every entry point's mode."""
        for each in self.index.constants:
            builtin = number(self.index.decorations[each.result], codes.DECORATION_BUILTIN)
            if builtin == codes.BUILTIN_WORKGROUP_SIZE and each.opcode in _COMPOSITES:
                return each
        return None

    def workgroup(self, entry: Instruction) -> tuple[tuple[int, ...], tuple[int | None, ...]]:
        modes = self.index.execution_modes[entry.words[1]]
        constant = self.workgroup_constant
        ids = constant.words if constant else modes.get(codes.MODE_LOCAL_SIZE_ID)
        if not ids:
            x, y, z = modes.get(codes.MODE_LOCAL_SIZE, (1, 1, 1))
            return (x, y, z), (None, None, None)
        x, y, z = ids
        # A size that cannot be known, such as `1 / 0`, is 0.
        values = [self.constants.values[id_] for id_ in (x, y, z)]
        sizes = tuple(value if isinstance(value, int) else 0 for value in values)
        return sizes, tuple(map(self.constants.specialization_id, ids))

    def specialization_constants(self) -> list[SpecializationConstant]:
        constants: dict[int, SpecializationConstant] = {}
        for id_, value in self.constants.values.items():
            key = self.constants.specialization_id(id_)
            if key is None or (key in constants and constants[key].name):
                continue
            facts = self.facts.get(id_, UNKNOWN)
            constants[key] = SpecializationConstant(
                facts.name or self.index.names[id_],
                key,
                self.types.read(self.index.definition(id_).type),
                None if facts.required and key not in self.given else value,
            )
        return list(constants.values())


def _stage(entry: Instruction) -> str:
    model = entry.words[0]
    form = grammar.VALUES["ExecutionModel"].get(model)
    return _STAGES.get(model) or (form.name.lower() if form else "unknown")
