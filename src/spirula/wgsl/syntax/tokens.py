"""The kinds of token. A token is one integer: its position, its symbol's index and its kind."""

from typing import Final

from mypy_extensions import i64

KIND_MASK: Final[i64] = 0xFF
SYMBOL_SHIFT: Final[i64] = 8
SYMBOL_MASK: Final[i64] = 0x3FF_FFFF
POSITION_SHIFT: Final[i64] = 34

END: Final[i64] = 0
NAME: Final[i64] = 1
RESERVED: Final[i64] = 2
INTEGER: Final[i64] = 3
FLOAT: Final[i64] = 4
TRUE: Final[i64] = 5
FALSE: Final[i64] = 6

# Binary operators. Those up to SHIFT_RIGHT have a compound assignment.
STAR: Final[i64] = 7
SLASH: Final[i64] = 8
PERCENT: Final[i64] = 9
PLUS: Final[i64] = 10
MINUS: Final[i64] = 11
AND: Final[i64] = 12
OR: Final[i64] = 13
XOR: Final[i64] = 14
SHIFT_LEFT: Final[i64] = 15
SHIFT_RIGHT: Final[i64] = 16
LESS: Final[i64] = 17
GREATER: Final[i64] = 18
LESS_EQUAL: Final[i64] = 19
GREATER_EQUAL: Final[i64] = 20
EQUAL: Final[i64] = 21
NOT_EQUAL: Final[i64] = 22
AND_AND: Final[i64] = 23
OR_OR: Final[i64] = 24

NOT: Final[i64] = 25
TILDE: Final[i64] = 26
PLUS_PLUS: Final[i64] = 27
MINUS_MINUS: Final[i64] = 28
ASSIGN: Final[i64] = 29
ARROW: Final[i64] = 30
AT: Final[i64] = 31
DOT: Final[i64] = 32
COMMA: Final[i64] = 33
COLON: Final[i64] = 34
SEMICOLON: Final[i64] = 35
UNDERSCORE: Final[i64] = 36
OPEN_PAREN: Final[i64] = 37
CLOSE_PAREN: Final[i64] = 38
OPEN_BRACKET: Final[i64] = 39
CLOSE_BRACKET: Final[i64] = 40
OPEN_BRACE: Final[i64] = 41
CLOSE_BRACE: Final[i64] = 42
OPEN_TEMPLATE: Final[i64] = 43
CLOSE_TEMPLATE: Final[i64] = 44

# Keywords.
ALIAS: Final[i64] = 45
BREAK: Final[i64] = 46
CASE: Final[i64] = 47
CONST: Final[i64] = 48
CONST_ASSERT: Final[i64] = 49
CONTINUE: Final[i64] = 50
CONTINUING: Final[i64] = 51
DEFAULT: Final[i64] = 52
DIAGNOSTIC: Final[i64] = 53
DISCARD: Final[i64] = 54
ELSE: Final[i64] = 55
ENABLE: Final[i64] = 56
FN: Final[i64] = 57
FOR: Final[i64] = 58
IF: Final[i64] = 59
LET: Final[i64] = 60
LOOP: Final[i64] = 61
OVERRIDE: Final[i64] = 62
REQUIRES: Final[i64] = 63
RETURN: Final[i64] = 64
STRUCT: Final[i64] = 65
SWITCH: Final[i64] = 66
VAR: Final[i64] = 67
WHILE: Final[i64] = 68

COMPOUND: Final[i64] = 128
"""Added to an operator's kind, it gives that of its assignment: `+=` is `PLUS + COMPOUND`."""

PUNCTUATION: Final[dict[str, int]] = {
    "*": STAR,
    "/": SLASH,
    "%": PERCENT,
    "+": PLUS,
    "-": MINUS,
    "&": AND,
    "|": OR,
    "^": XOR,
    "<<": SHIFT_LEFT,
    ">>": SHIFT_RIGHT,
    "<": LESS,
    ">": GREATER,
    "<=": LESS_EQUAL,
    ">=": GREATER_EQUAL,
    "==": EQUAL,
    "!=": NOT_EQUAL,
    "&&": AND_AND,
    "||": OR_OR,
    "!": NOT,
    "~": TILDE,
    "++": PLUS_PLUS,
    "--": MINUS_MINUS,
    "=": ASSIGN,
    "->": ARROW,
    "@": AT,
    ".": DOT,
    ",": COMMA,
    ":": COLON,
    ";": SEMICOLON,
    "_": UNDERSCORE,
    "(": OPEN_PAREN,
    ")": CLOSE_PAREN,
    "[": OPEN_BRACKET,
    "]": CLOSE_BRACKET,
    "{": OPEN_BRACE,
    "}": CLOSE_BRACE,
}

_RESERVED_WORDS: Final = """
    NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await become
    cast catch class co_await co_return co_yield coherent column_major common compile
    compile_fragment concept const_cast consteval constexpr constinit crate debugger decltype delete
    demote demote_to_helper do dynamic_cast enum explicit export extends extern external fallthrough
    filter final finally friend from fxgroup get goto groupshared highp impl implements import
    inline instanceof interface layout lowp macro macro_rules match mediump meta mod module move mut
    mutable namespace new nil noexcept noinline nointerpolation non_coherent noncoherent
    noperspective null nullptr of operator package packoffset partition pass patch pixelfragment
    precise precision premerge priv protected pub public readonly ref regardless register
    reinterpret_cast require resource restrict self set shared sizeof smooth snorm static
    static_assert static_cast std subroutine super target template this thread_local throw trait try
    type typedef typeid typename typeof union unless unorm unsafe unsized use using varying virtual
    volatile wgsl where with writeonly yield
"""

KEYWORDS: Final[dict[str, int]] = {
    **dict.fromkeys(_RESERVED_WORDS.split(), RESERVED),
    "_": UNDERSCORE,
    "true": TRUE,
    "false": FALSE,
    "alias": ALIAS,
    "break": BREAK,
    "case": CASE,
    "const": CONST,
    "const_assert": CONST_ASSERT,
    "continue": CONTINUE,
    "continuing": CONTINUING,
    "default": DEFAULT,
    "diagnostic": DIAGNOSTIC,
    "discard": DISCARD,
    "else": ELSE,
    "enable": ENABLE,
    "fn": FN,
    "for": FOR,
    "if": IF,
    "let": LET,
    "loop": LOOP,
    "override": OVERRIDE,
    "requires": REQUIRES,
    "return": RETURN,
    "struct": STRUCT,
    "switch": SWITCH,
    "var": VAR,
    "while": WHILE,
}


def spelling(kind: i64) -> str:
    """How an operator, a mark of punctuation or a keyword is written."""
    if kind >= COMPOUND:
        return spelling(kind - COMPOUND) + "="
    if kind in (OPEN_TEMPLATE, CLOSE_TEMPLATE):
        return "<" if kind == OPEN_TEMPLATE else ">"
    return next(text for text, other in (PUNCTUATION | KEYWORDS).items() if other == kind)
