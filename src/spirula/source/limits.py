"""Every limit on a shader. Past one comes a located error that names it."""

from typing import Final

NESTING: Final = 255
"""Brackets, blocks, types, macro arguments and template instances inside one another."""
INCLUDE_DEPTH: Final = 200
EXPANDED_TOKENS: Final = 4_000_000
TOKENS: Final = 4_500_000
INSTRUCTIONS: Final = 3_000_000
"""As the front end builds them. With `TOKENS`, it keeps a compilation to about 1 GB."""
SOURCE_BYTES: Final = 64 * 1024 * 1024
TYPE_BYTES: Final = 2**32 - 1
ERRORS: Final = 100

# SPIR-V's universal limits.
INSTRUCTION_WORDS: Final = 65_535
NESTED_CONSTRUCTS: Final = 1_023
STRUCT_MEMBERS: Final = 16_383
SWITCH_CASES: Final = 16_383
PARAMETERS: Final = 255
ACCESS_INDICES: Final = 255
GLOBAL_VARIABLES: Final = 65_535
LOCAL_VARIABLES: Final = 524_287
ID_BOUND: Final = 4_194_303

TOO_MANY_TOKENS: Final = f"the source has more tokens than the limit of {TOKENS:,}"
