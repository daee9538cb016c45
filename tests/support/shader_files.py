"""Runs a shader whose comments say what to expect of it.

    // options: target_env="vulkan1.2"    keywords of `spirula.compile`; each such line is one run
    // check: $v = OpLoad %float %x       patterns (see `matching`) that follow one another
    // check-any: OpCapability Int64      a pattern that is anywhere
    // check-not: OpPhi                   a pattern that is nowhere
    // check-count 2: OpImageRead         a pattern on exactly so many lines
    x = y;  // error: unknown name 'y'    a message on this line, and `warning:` likewise
    // error +1: ...                      a message on the next line; -1 is the line before
    // buffer 0: f32 1 2.5 0*6            a compute shader's buffer, by binding, SET.BINDING or name
    // expect 0: f32 2 5 u32 0xff _       how that buffer starts afterwards; `_` is any value
    // groups: 2 1 1
    // push: u32 7
    // specialize: COUNT=3

A file must give exactly the messages that it lists. Without errors, its module must pass
spirv-val. A compute shader with an `expect` line runs on lavapipe, optimized and not. A buffer
with only an `expect` line starts as zeros.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from support.compiling import compile_valid, diagnostics
from support.matching import assembly, assert_absent, assert_in_order, count

_DIRECTIVE = re.compile(
    r"// *(options|check(?:-any|-not|-count)?|error|warning|buffer|expect|groups|push|specialize)"
    r"(?: +([-+]?[\w.$]+))?: *(.*?)(?= *// *(?:error|warning)\b|$)"
)
_TYPE = re.compile(r"([fiu])(8|16|32|64)")
_TOLERANCES = {2: 2e-3, 4: 1e-5, 8: 1e-12}


@dataclass
class Directive:
    line: int
    argument: str | None
    text: str


@dataclass
class Case:
    path: Path
    label: str
    keywords: dict
    directives: dict

    def run(self):
        source = self.path.read_bytes()
        keywords = {"path": str(self.path), **self.keywords}
        if self.directives["error"]:
            self._check_messages(diagnostics(source, **keywords))
            return
        module = compile_valid(source, **keywords)
        self._check_messages(module.warnings)
        self._check_assembly(module)
        if self.directives["expect"]:
            self._check_results(module)
            if "optimize" not in keywords:
                self._check_results(compile_valid(source, optimize=True, **keywords))

    def _texts(self, name):
        return [each.text for each in self.directives[name]]

    def _check_messages(self, messages):
        surplus, missing = list(messages), []
        for severity in ("error", "warning"):
            for wanted in self.directives[severity]:
                place = severity, wanted.line + int(wanted.argument or 0)
                matches = [
                    each
                    for each in surplus
                    if (each.severity, each.line) == place and wanted.text in each.message
                ]
                if matches:
                    surplus.remove(matches[0])
                else:
                    missing.append(f"missing {severity} on line {place[1]}: {wanted.text}")
        faults = missing + [f"unexpected {each}" for each in surplus]
        assert not faults, "\n".join(faults)

    def _check_assembly(self, module):
        text = assembly(module)
        assert_in_order(text, *self._texts("check"))
        assert_absent(text, *self._texts("check-not"))
        for pattern in self._texts("check-any"):
            assert_in_order(text, pattern)
        for each in self.directives["check-count"]:
            assert count(text, each.text) == int(each.argument), f"{each.text!r} in:\n{text}"

    def _values(self, name):
        """Several lines about one buffer continue one another."""
        texts = defaultdict(str)
        for each in self.directives[name]:
            texts[_buffer_key(each.argument)] += f" {each.text}"
        return {key: read_values(text) for key, text in texts.items()}

    def _check_results(self, module):
        from minivk import compute

        expected = self._values("expect")
        buffers = {key: bytes(len(_packed(values))) for key, values in expected.items()}
        buffers |= {key: _packed(values) for key, values in self._values("buffer").items()}
        results = compute(
            module,
            buffers,
            groups=tuple(map(int, " ".join(self._texts("groups")).split())) or (1, 1, 1),
            specialization=_keywords(", ".join(self._texts("specialize"))),
            push_constants=_packed(read_values(" ".join(self._texts("push")))),
        )
        for key, values in expected.items():
            _compare(key, results[key], values)


def read_cases(path):
    directives = defaultdict(list)
    for number, line in enumerate(path.read_text("utf-8", "replace").split("\n"), 1):
        for match in _DIRECTIVE.finditer(line):
            directives[match[1]].append(Directive(number, match[2], match[3]))
    runs = [each.text for each in directives["options"]] or [""]
    return [Case(path, text or "default", _keywords(text), directives) for text in runs]


def _keywords(text):
    return eval(f"dict({text})")


def _buffer_key(text):
    if "." in text:
        return tuple(map(int, text.split(".")))
    return int(text) if text.isdecimal() else text


def read_values(text):
    """`f32 1 2*3 u32 _` as pairs of a dtype and a number or None."""
    values, dtype = [], np.dtype("u4")
    for word in text.replace(",", " ").split():
        if match := _TYPE.fullmatch(word):
            dtype = np.dtype(f"{match[1]}{int(match[2]) // 8}")
            continue
        word, _, times = word.partition("*")
        number = None if word == "_" else float(word) if dtype.kind == "f" else int(word, 0)
        values += [(dtype, number)] * int(times or 1)
    return values


def _packed(values):
    return b"".join(
        np.array(0 if number is None else number, dtype).tobytes() for dtype, number in values
    )


def _compare(key, data, values):
    offset, faults = 0, []
    for position, (dtype, wanted) in enumerate(values):
        found = np.frombuffer(data, dtype, 1, offset).item()
        offset += dtype.itemsize
        if wanted is None or found == wanted:
            continue
        tolerance = _TOLERANCES[dtype.itemsize] if dtype.kind == "f" else None
        if not (tolerance and np.isclose(found, wanted, tolerance, tolerance, equal_nan=True)):
            faults.append(f"buffer {key}, value {position}: expected {wanted}, found {found}")
    assert not faults, "\n".join(faults)
