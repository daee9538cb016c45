"""`spirula.reflect`: describes any SPIR-V module."""

from collections.abc import Mapping

from spirula.ir import codes
from spirula.options import stages
from spirula.options.values import suggestion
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

Specialization = Mapping[str | int, bool | int | float]


def reflect(spirv: bytes, specialization: Specialization | None = None) -> Reflection:
    """Describe a module, with `specialization`'s values (by name or id) in place of the defaults.

    Raises `InvalidSpirvError`, a ValueError, for anything but a well-formed module.
    """
    return describe(spirv, {}, specialization or {})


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
        return _Describer(ModuleIndex(spirv), facts, given).reflection()
    except InvalidSpirvError:
        raise
    except (LookupError, ValueError, RecursionError) as error:
        # An operand is missing, or an id names the wrong kind of thing or contains itself.
        raise InvalidSpirvError("damaged SPIR-V: its types and variables do not fit") from error


class _Describer:
    def __init__(
        self, index: ModuleIndex, facts: Mapping[int, SourceFacts], given: Mapping[int, object]
    ) -> None:
        self.index = index
        self.facts = facts
        self.given = given
        self.constants = Constants(index, given)
        self.types = TypeReader(index, self.constants)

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
        uses = [
            (_stage(each), self.index.used_by(each.words[1])) for each in self.index.entry_points
        ]
        resources = []
        for variable in self.index.variables:
            users = dict.fromkeys(stage for stage, used in uses if variable.result in used)
            facts = self.facts.get(variable.result, UNKNOWN)
            if resource := describe_resource(self.index, self.types, variable, tuple(users), facts):
                resources.append(resource)
        return resources

    def entry_point(self, entry: Instruction) -> EntryPoint:
        name, length = read_string(entry.words[2:])
        stage = _stage(entry)
        listed = [self.index.definition(id_) for id_ in dict.fromkeys(entry.words[2 + length :])]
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
        variables = [
            variable
            for each in listed
            if each.words[0] == storage
            for variable in stage_variables(
                self.index, self.types, each, stage, self.facts.get(each.result, UNKNOWN)
            )
        ]
        variables.sort(key=lambda each: (each.location is None, each.location or 0, each.component))
        return tuple(variables)

    def workgroup(self, entry: Instruction) -> tuple[tuple[int, ...], tuple[int | None, ...]]:
        modes = self.index.execution_modes[entry.words[1]]
        ids = modes.get(codes.MODE_LOCAL_SIZE_ID, ())
        for id_, decorations in self.index.decorations.items():
            builtin = number(decorations, codes.DECORATION_BUILTIN)
            if builtin == codes.BUILTIN_WORKGROUP_SIZE and self.constants.values.get(id_):
                ids = self.index.definition(id_).words
        if not ids:
            return tuple(modes.get(codes.MODE_LOCAL_SIZE, (1, 1, 1))), (None, None, None)
        sizes = tuple(self.constants.values[id_] for id_ in ids)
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
    return _STAGES.get(model) or grammar.enumerant_name("ExecutionModel", model).lower()
