"""What the tests share. `shader_files` describes the shaders that carry their own expectations."""

from support.compiling import compile_valid, diagnostics, expect_error, run_tool, validate
from support.matching import assembly, assert_absent, assert_in_order, count

__all__ = [
    "assembly",
    "assert_absent",
    "assert_in_order",
    "compile_valid",
    "count",
    "diagnostics",
    "expect_error",
    "run_tool",
    "validate",
]
