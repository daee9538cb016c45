"""GLSL's side of the preprocessor: `#version`, `#extension` and the predefined macros."""

from __future__ import annotations

from typing import Final, final

from spirula.cfamily import tokens as tk
from spirula.cfamily.rules import Rules
from spirula.cfamily.tree import Directive
from spirula.glsl.extensions import SUPPORTED, belongs_to_profile
from spirula.glsl.keywords import BY_EXTENSION, KEYWORDS, SINCE, kind_of_extension_word
from spirula.options import stages
from spirula.options.record import Options
from spirula.source.report import Report
from spirula.source.symbols import SymbolTable

_INCLUDE_EXTENSIONS: Final = ["GL_GOOGLE_include_directive", "GL_ARB_shading_language_include"]
_PROFILE_MACROS: Final = ["GL_ES", "GL_es_profile", "GL_FRAGMENT_PRECISION_HIGH", "GL_core_profile"]
_STAGE_MACROS: Final = {
    "GL_VERTEX_SHADER": stages.VERTEX,
    "GL_TESSELLATION_CONTROL_SHADER": stages.TESS_CONTROL,
    "GL_TESSELLATION_EVALUATION_SHADER": stages.TESS_EVALUATION,
    **{f"GL_{s.upper()}_SHADER": s for s in (stages.GEOMETRY, stages.FRAGMENT, stages.COMPUTE)},
    **{f"GL_{s.upper()}_SHADER_EXT": s for s in stages.STAGES[stages.STAGES.index(stages.TASK) :]},
}
WORDS: Final = KEYWORDS | dict.fromkeys(
    ["__VERSION__", "VULKAN", *_PROFILE_MACROS, *_STAGE_MACROS, *sorted(SUPPORTED)], tk.PREDEFINED
)


@final
class GlslRules(Rules):
    """Knows as much of each directive as scanning needs. The checker meets them again."""

    def __init__(self, symbols: SymbolTable, options: Options, report: Report) -> None:
        super().__init__(symbols)
        self.own_directives = ["version", "extension", "pragma"]
        self.is_strict = True
        self.reserved_prefix = "GL_"
        self.numbered_files = True
        if options.dialect == "glslang":
            self.include_refusal = f"'#include' needs the extension {_INCLUDE_EXTENSIONS[0]}"
        self.version = 450
        self.is_es = False
        self.stage = options.stage or stages.stage_of_path(report.sources.files[0].path)
        self._is_stage_given = options.stage is not None
        self._report = report
        self._is_overridden = options.glsl_version is not None
        if options.glsl_version is not None:
            self._set_version(options.glsl_version.split())

    def predefined(self, name: str) -> str | None:
        if name == "__VERSION__":
            return str(self.version)
        if name == "VULKAN":
            return "100"
        if name in _PROFILE_MACROS:
            is_defined = self.is_es != (name == "GL_core_profile") or name.endswith("HIGH")
        elif name in _STAGE_MACROS:
            is_defined = not self.is_es and self.stage == _STAGE_MACROS[name]
        else:
            is_defined = belongs_to_profile(name, self.is_es)
        return "1" if is_defined else None

    def obey(self, directive: Directive, is_first: bool) -> None:
        words = directive.words
        if directive.name == "version":
            if not is_first:
                self._report.error(directive.at, "'#version' must come first in a shader")
            elif words and words[0].isdecimal() and len(words[0]) == 3 and not self._is_overridden:
                self._set_version(words)
        elif directive.name == "pragma":
            if len(words) == 4 and words[0] == "shader_stage" and not self._is_stage_given:
                self.stage = stages.STAGE_OF_PRAGMA.get(words[2], self.stage)
        elif directive.name == "extension" and len(words) == 3 and words[2] != "disable":
            if words[0] in _INCLUDE_EXTENSIONS:
                self.include_refusal = ""
            for word in BY_EXTENSION.get(words[0], "").split():
                self.symbols.named(word).kind = kind_of_extension_word(word)

    def _set_version(self, words: list[str]) -> None:
        self.version = int(words[0])
        self.is_es = "es" in words or self.version == 100
        self.undefined_is_zero = not self.is_es
        self.line_bias = 0 if self.is_es or self.version >= 330 else 1
        if self.version < 430:
            for word, (desktop, es) in SINCE.items():
                if self.version < (es if self.is_es else desktop):
                    self.symbols.named(word).kind = tk.IDENTIFIER
