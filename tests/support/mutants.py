"""Small random edits of the project's own shaders, token by token."""

import contextlib
import re

import spirula
from spirula.options.stages import language_of_path
from support.environment import REPOSITORY
from support.shader_files import read_cases

_TOKEN = re.compile(
    r"//[^\n]*|\s+|\d[\w.]*|\w+|<<=?|>>=?|&&|\|\||\+\+|--|::|->|[-+*/%&|^<>=!]=|.", re.S
)
_EDGE_NUMBERS = ["0", "1", "-1", "3", "0u", "0.5", "1e39", "65536", "2147483648", "4294967295u"]


def valid_shaders(language):
    """The path, text and options of every test shader and example that compiles."""
    paths = [*REPOSITORY.glob("tests/**/shaders/*"), *REPOSITORY.glob("examples/deferred/*")]
    shaders = []
    for path in sorted(paths):
        if path.is_file() and language_of_path(path.name) == language:
            text, options = path.read_text("utf-8", "replace"), read_cases(path)[0].keywords
            with contextlib.suppress(spirula.CompileError):
                spirula.compile(text, path=str(path), **options)
                shaders.append((str(path), text, options))
    return shaders


def _kind(token):
    return "number" if token[0].isdigit() else "word" if token.isidentifier() else "mark"


def mutate(text, chance):
    """Most edits put a token of the same kind in a token's place, to get past the parser."""
    tokens = _TOKEN.findall(text)
    places = [n for n, token in enumerate(tokens) if not token.isspace() and token[:2] != "//"]
    for _ in range(chance.choice([1, 1, 1, 2, 3])):
        here, there = chance.choice(places), chance.choice(places)
        kind = _kind(tokens[here] or " ")
        alike = [tokens[n] for n in places if _kind(tokens[n] or " ") == kind]
        match chance.randrange(10):
            case 0:
                tokens[here] = ""
            case 1:
                tokens[here] += f" {tokens[there]}"
            case 2:
                tokens[here], tokens[there] = tokens[there], tokens[here]
            case 3:
                tokens[here] = chance.choice(_EDGE_NUMBERS)
            case _:
                tokens[here] = chance.choice(alike + _EDGE_NUMBERS * (kind == "number"))
    return "".join(tokens)


def assert_located(error):
    """A refusal is no fault of the compiler's, and says where the shader's fault is."""
    assert "internal error" not in str(error), str(error)
    first = next(each for each in error.diagnostics if each.severity == "error")
    assert first.line > 0 or "the source is" in first.message, str(error)
