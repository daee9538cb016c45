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
_ABOUT_THE_WHOLE = re.compile("the source is|no entry point|unknown override")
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


def mutate(text, chance, donor=None):
    """`donor` is a second shader, from which tokens and lines may come."""
    for _ in range(chance.choice([1, 1, 1, 2, 3])):
        edit = _edit_a_line if chance.random() < 0.15 else _edit_a_token
        text = edit(text, chance, donor if donor and chance.random() < 0.4 else text)
    return text


def _edit_a_line(text, chance, donor):
    lines = text.split("\n")
    place = chance.randrange(len(lines))
    lines[place : place + chance.randrange(2)] = [chance.choice(donor.split("\n"))]
    return "\n".join(lines)


def _is_code(token):
    return not token.isspace() and not token.startswith("//")


def _edit_a_token(text, chance, donor):
    """Most edits put a token of the same kind in a token's place, to get past the parser."""
    tokens = _TOKEN.findall(text)
    places = [n for n, token in enumerate(tokens) if _is_code(token)]
    if not places:  # An earlier edit took the only line of code.
        return text
    place = chance.choice(places)
    old, others = tokens[place], [*filter(_is_code, _TOKEN.findall(donor)), *_EDGE_NUMBERS]
    alike = [each for each in others if _kind(each) == _kind(old)] or others
    choices = ["", f"{old} {chance.choice(others)}", chance.choice(_EDGE_NUMBERS)]
    tokens[place] = chance.choice(choices) if chance.random() < 0.3 else chance.choice(alike)
    return "".join(tokens)


def assert_located(error):
    """A refusal is no fault of the compiler's, and says where the shader's fault is."""
    assert "internal error" not in str(error), str(error)
    first = next(each for each in error.diagnostics if each.severity == "error")
    assert first.column > 0 or _ABOUT_THE_WHOLE.search(first.message), str(error)
