"""Spirula compiles GLSL, HLSL and WGSL to SPIR-V for Vulkan.

module = spirula.compile(source, language="glsl", stage="fragment")
module.spirv
"""

from typing import TYPE_CHECKING

from spirula.version import VERSION

__version__ = VERSION

# Each name is imported on first use, so that a program pays only for what it calls.
_HOMES = {
    "compile": "api.compiling",
    "compile_file": "api.compiling",
    "Module": "api.module",
    "compile_many": "build.many",
    "Compiled": "build.many",
    "check": "api.checking",
    "PipelineLayout": "reflection.linking",
    "reflect": "reflection.describe",
    "Reflection": "reflection.model",
    "Resource": "reflection.model",
    "disassemble": "spirv.disassembler",
    "InvalidSpirvError": "spirv.reader",
    "CompileError": "source.diagnostics",
    "Diagnostic": "source.diagnostics",
}

__all__ = [
    "CompileError",
    "Compiled",
    "Diagnostic",
    "InvalidSpirvError",
    "Module",
    "PipelineLayout",
    "Reflection",
    "Resource",
    "check",
    "compile",
    "compile_file",
    "compile_many",
    "disassemble",
    "reflect",
]

if TYPE_CHECKING:
    from spirula.api.checking import check
    from spirula.api.compiling import compile, compile_file
    from spirula.api.module import Module
    from spirula.build.many import Compiled, compile_many
    from spirula.reflection.describe import reflect
    from spirula.reflection.linking import PipelineLayout
    from spirula.reflection.model import Reflection, Resource
    from spirula.source.diagnostics import CompileError, Diagnostic
    from spirula.spirv.disassembler import disassemble
    from spirula.spirv.reader import InvalidSpirvError
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'spirula' has no attribute '{name}'")
        home = __import__(f"spirula.{_HOMES[name]}", fromlist=[name])
        globals()[name] = value = getattr(home, name)
        return value

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
