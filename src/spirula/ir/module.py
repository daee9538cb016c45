"""A whole program: what a front end makes, passes change, and the writer takes."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from spirula.ir import codes
from spirula.ir.layout import Layouts, Rule
from spirula.ir.types import Array, Member, Struct, Type
from spirula.ir.values import Constant, Function, Global, SpecConstant, Value


@final
class EntryPoint:
    """Its function takes and returns nothing: all goes through globals."""

    def __init__(self, name: str, stage: str, function: Function) -> None:
        self.name = name
        self.stage = stage
        self.function = function
        self.modes: dict[int, list[int]] = {}
        """SPIR-V's execution modes. The writer adds the origin and the workgroup's size."""
        self.workgroup_size: list[Value] = []
        """Three `u32` values, constant or specialized, in the stages that have one."""
        self.interface: list[Global] = []
        """Inputs and outputs that belong to it even if its code never touches them."""


@final
class Module:
    def __init__(self, language: i64 = codes.SOURCE_UNKNOWN, version: i64 = 0) -> None:
        self.language = language
        self.version = version
        self.entry_points: list[EntryPoint] = []
        self.functions: list[Function] = []
        """Only those that an entry point reaches are written."""
        self.globals: list[Global] = []
        """Only those that are used or have `keep` are written."""
        self.spec_constants: list[SpecConstant] = []
        """Written even if nothing uses them."""
        self.traits: i64 = 0
        """All its functions' traits together."""
        self.vulkan_memory_model = False
        self.capabilities: list[int] = []
        """Besides those that the writer sees a need for."""
        self.extensions: list[str] = []
        """SPIR-V's, where no capability or mode brings one."""
        self.named_extensions: list[str] = []
        """The source asks for these, so they are allowed whatever the options say."""
        self._arrays: dict[object, Array] = {}
        self._specialized_arrays: dict[tuple[Type, Value], Array] = {}
        self._results: dict[tuple[Type, Type], Struct] = {}
        self._layouts: list[Layouts] = []
        self._tables: dict[Constant, Global] = {}

    def array(self, element: Type, count: i64, length: Value | None = None) -> Array:
        """The array type. A `count` of 0 is runtime-sized; with a `length` it is the default."""
        if length is not None:
            return self._specialized_arrays.setdefault(
                (element, length), Array(element, count, length)
            )
        key: object = (
            int(count) << 16 | int(element.index) if element.index >= 0 else (element, count)
        )
        array = self._arrays.get(key)
        if array is None:
            array = self._arrays[key] = Array(element, count)
        return array

    def pair(self, first: Type, second: Type) -> Struct:
        """The struct in which an operation such as `FREXP` gives its two results."""
        pair = self._results.get((first, second))
        if pair is None:
            pair = Struct("", [Member("", first), Member("", second)])
            self._results[first, second] = pair
        return pair

    def layouts(self, rule: Rule) -> Layouts:
        for layouts in self._layouts:
            if layouts.rule is rule:
                return layouts
        layouts = Layouts(rule)
        self._layouts.append(layouts)
        return layouts

    def drop_code(self) -> None:
        """Keep only the interface, which reflection needs: the collector would walk the rest."""
        self.functions = []
        self._tables = {}
        for entry in self.entry_points:
            entry.function.drop_code()

    def add_global(self, name: str, type_: Type, storage: i64, at: i64 = 0) -> Global:
        variable = Global(name, type_, storage, at)
        self.globals.append(variable)
        return variable

    def table(self, constant: Constant) -> Global:
        """A variable that holds a constant, since only memory can be indexed at run time."""
        variable = self._tables.get(constant)
        if variable is None:
            variable = self.add_global("", constant.type, codes.STORAGE_PRIVATE)
            variable.initializer = constant
            self._tables[constant] = variable
        return variable
