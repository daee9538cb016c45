from spirula.front.builtins import Table
from spirula.front.overloads import IN, OUT
from spirula.ir import ops
from spirula.ir.types import BOOL, F32, I32, SHAPES, matrix, vector
from spirula.ir.values import Value
from support import compile_valid, expect_error


def test_a_row_stands_for_each_choice_of_its_variables():
    table = Table()
    table.row("f", "(T[N], out bool[N]) -> T", ops.ADD, T="f32 i32", N="2..3")
    builtin = table.find("f")
    assert len(builtin.overloads) == 4
    exact = builtin.exact([Value(vector(I32, 3)), Value(vector(BOOL, 3))])
    assert (exact.result, exact.modes, builtin.by_place) == (I32, [IN, OUT], 0b10)
    assert builtin.exact([Value(I32), Value(BOOL)]) is None
    assert table.find("g") is None


def test_matrices_and_every_shape():
    table = Table()
    table.row("turn", "(f32[C,R]) -> f32[R,C]", ops.TRANSPOSE)
    table.row("any", "(f32[N]) -> f32[N]", ops.ABS, N="any")
    assert table.find("turn").exact([Value(matrix(F32, 2, 4))]).result is matrix(F32, 4, 2)
    assert len({overload.result for overload in table.find("any").overloads}) == SHAPES


OVERLOADS = """#version 450
int f(float a, double b) { return 1; }
int f(double a, float b) { return 2; }
void main() { %s; }
"""


def test_the_call_that_is_no_worse_for_any_argument_wins():
    compile_valid(OVERLOADS % "f(1, 1.0lf)", stage="compute")


def test_a_call_that_each_candidate_wins_in_part_is_ambiguous():
    error = expect_error(OVERLOADS % "f(1.0, 1.0)", "ambiguous", line=4, stage="compute")
    assert [note.line for note in error.notes] == [2, 3]
