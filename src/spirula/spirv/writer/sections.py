"""A module in the making: its sections, its ids, and what it asks of the device."""

from __future__ import annotations

from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i32, i64

from spirula.ir import codes
from spirula.ir.annotations import UNSET
from spirula.ir.module import Module
from spirula.ir.types import HAS_8_BIT, HAS_FLOAT16, HAS_INT16, Type
from spirula.ir.values import NEVER, Value
from spirula.options.record import Options
from spirula.source import limits
from spirula.source.report import Report
from spirula.spirv.writer import requirements, wgpu
from spirula.spirv.writer.words import begin, put, put_text, text_words, write1, write_text

WHOLE: Final = -1
"""In place of a member's index: the target itself."""

_LONGEST_NAME: Final = 4096
_GENERATOR: Final = 0
_OLDEST_ENVIRONMENT: Final = {13: "vulkan1.1", 14: "vulkan1.2"}


@final
class Sections:
    def __init__(self, module: Module, options: Options, report: Report) -> None:
        self.module = module
        self.options = options
        self.report = report
        self.version: i64 = options.target.spirv
        self.at: i64 = 0
        """The position to blame."""
        self.stage = module.entry_points[0].stage if module.entry_points else ""
        """The stage whose interface is being declared."""
        self.imports = BytesWriter()
        self.entry_points = BytesWriter()
        self.sources = BytesWriter()
        self.names = BytesWriter()
        self.decorations = BytesWriter()
        self.declarations = BytesWriter()
        self.functions: list[bytes] = []
        """In pieces, since one buffer would be copied whenever it grew."""
        self.capabilities: list[int] = [codes.CAPABILITY_SHADER]
        self._extensions: list[str] = []
        self._imported: dict[str, int] = {}
        self._strings: dict[str, int] = {}
        self.next_id: i64 = 1
        self._keeps_names = options.debug != "none"

    def new_id(self) -> i64:
        id_ = self.next_id
        if id_ >= limits.ID_BOUND:
            self.report.fatal(self.at, f"the module needs more than {limits.ID_BOUND:,} ids")
        self.next_id = id_ + 1
        return id_

    def identify(self, value: Value) -> i64:
        """Give it a new id."""
        id_ = self.new_id()
        value.id = i32(id_)
        return id_

    def check_count(self, count: i64, limit: i64, what: str) -> None:
        if count > limit:
            self.report.fatal(self.at, f"SPIR-V allows no more than {limit:,} {what}")

    def require(self, capability: i64) -> None:
        if capability == 0 or capability in self.capabilities:
            return
        self.capabilities.append(capability)
        if self.options.target.wgpu and (reason := wgpu.refusal(capability)):
            self.report.error(self.at, reason)
        first = requirements.FIRST_VERSION.get(capability)
        if first is not None and self.version < first[0]:
            version, subject = first
            hint = f"compile for {_OLDEST_ENVIRONMENT[version]} or later"
            self.report.error(self.at, f"{subject} need SPIR-V 1.{version - 10}: {hint}")
        extension = requirements.EXTENSION_OF_CAPABILITY.get(capability)
        if extension is not None:
            self.require_extension(extension[0], extension[1])

    def traces(self) -> bool:
        """Whether the module has a ray-tracing stage."""
        return (
            codes.CAPABILITY_RAY_TRACING_KHR in self.capabilities
            or codes.CAPABILITY_RAY_TRACING_NV in self.capabilities
        )

    def require_extension(self, name: str, core_since: i64 = NEVER) -> None:
        allowed = self.options.allowed_extensions
        if allowed is not None and name not in allowed:
            older = requirements.OLDER_NAMES.get(name, name)
            name = older if older in allowed else name
        if self.version >= core_since or name in self._extensions:
            return
        self._extensions.append(name)
        if allowed is None or name in self.module.named_extensions:
            return
        if name not in allowed and name.split("_")[1] not in allowed:
            self.report.error(self.at, f"this needs {name}, which is not among those allowed")

    def require_arithmetic(self, type_: Type) -> None:
        """The 8- and 16-bit numbers in a type are used for more than storage."""
        if type_.traits & HAS_8_BIT:
            self.require(codes.CAPABILITY_INT8)
        if type_.traits & HAS_INT16:
            self.require(codes.CAPABILITY_INT16)
        if type_.traits & HAS_FLOAT16:
            self.require(codes.CAPABILITY_FLOAT16)

    def instruction_set(self, name: str) -> i64:
        id_ = self._imported.get(name)
        if id_ is None:
            id_ = self._imported[name] = self.new_id()
            write_text(self.imports, codes.OP_EXT_INST_IMPORT, [id_], name)
            if name.startswith("NonSemantic."):
                self.require_extension("SPV_KHR_non_semantic_info", 16)
        return id_

    def string(self, text: str) -> i64:
        id_ = self._strings.get(text)
        if id_ is None:
            words = text_words(text.encode()) + 2
            self.check_count(words, limits.INSTRUCTION_WORDS, "words in a string")
            id_ = self._strings[text] = self.new_id()
            write_text(self.sources, codes.OP_STRING, [id_], text)
        return id_

    def name(self, target: i64, name: str, member: i64 = WHOLE) -> None:
        if not self._keeps_names or not name:
            return
        text = (name if len(name) <= _LONGEST_NAME else name[:_LONGEST_NAME]).encode()
        opcode = codes.OP_NAME if member == WHOLE else codes.OP_MEMBER_NAME
        _begin_annotation(self.names, opcode, target, member, text_words(text))
        put_text(self.names, text)

    def decorate(self, target: i64, code: i64, number: i64 = UNSET, member: i64 = WHOLE) -> None:
        stream = self.decorations
        opcode = codes.OP_DECORATE if member == WHOLE else codes.OP_MEMBER_DECORATE
        _begin_annotation(stream, opcode, target, member, 1 if number == UNSET else 2)
        put(stream, code)
        if number != UNSET:
            put(stream, number)

    def decorate_text(self, target: i64, code: i64, text: str, member: i64 = WHOLE) -> None:
        self.require_extension("SPV_GOOGLE_hlsl_functionality1")
        if code == codes.DECORATION_USER_TYPE_GOOGLE:
            self.require_extension("SPV_GOOGLE_user_type")
        text = text[:_LONGEST_NAME]
        if member == WHOLE:
            write_text(self.decorations, codes.OP_DECORATE_STRING, [target, code], text)
        else:
            write_text(
                self.decorations, codes.OP_MEMBER_DECORATE_STRING, [target, member, code], text
            )

    def assemble(self) -> bytes:
        whole = BytesWriter()
        put(whole, codes.MAGIC)
        put(whole, 1 << 16 | (self.version - 10) << 8)
        put(whole, _GENERATOR)
        put(whole, self.next_id)
        put(whole, 0)
        for capability in self.capabilities:
            write1(whole, codes.OP_CAPABILITY, capability)
        for extension in self._extensions:
            write_text(whole, codes.OP_EXTENSION, [], extension)
        whole.write(self.imports.getvalue())
        physical = codes.CAPABILITY_PHYSICAL_STORAGE_BUFFER_ADDRESSES in self.capabilities
        vulkan = self.module.vulkan_memory_model
        begin(whole, codes.OP_MEMORY_MODEL, 2)
        put(
            whole,
            codes.ADDRESSING_PHYSICAL_STORAGE_BUFFER64 if physical else codes.ADDRESSING_LOGICAL,
        )
        put(whole, codes.MEMORY_MODEL_VULKAN if vulkan else codes.MEMORY_MODEL_GLSL450)
        streams = [
            whole,
            self.entry_points,
            self.sources,
            self.names,
            self.decorations,
            self.declarations,
        ]
        return b"".join([stream.getvalue() for stream in streams] + self.functions)


def _begin_annotation(
    stream: BytesWriter, opcode: i64, target: i64, member: i64, rest: i64
) -> None:
    begin(stream, opcode, rest + (1 if member == WHOLE else 2))
    put(stream, target)
    if member != WHOLE:
        put(stream, member)
