import inspect

import pytest

from spirula.ir import codes, device_ops, ops, values
from spirula.ir.builder import Builder
from spirula.ir.folding import constant
from spirula.ir.module import EntryPoint, Module
from spirula.ir.printer import print_module
from spirula.ir.types import BOOL, F32, I32, U32, VOID, vector
from spirula.ir.values import Case, Function, Parameter, Phi, SpecConstant, Text, Undefined
from spirula.ir.verify import verify


@pytest.fixture
def build():
    module, main = Module(), Function("main", VOID)
    module.functions.append(main)
    module.entry_points.append(EntryPoint("main", "compute", main))
    return Builder(module, main)


def test_every_operation_prints(build):
    for op in ops.OPERATIONS:
        if op not in (ops.IF, ops.LOOP, ops.SWITCH, ops.CALL):
            build.emit(op, F32, [constant(F32, 1)])
    text = print_module(build.module)
    assert len({op.name for op in ops.OPERATIONS}) == len(ops.OPERATIONS)
    assert f"= {device_ops.GATHER.name} f32(1.0)" in text
    assert text.count("f32(1.0)") == len(ops.OPERATIONS) - 4


def test_every_kind_of_value_prints(build):
    module, seen = build.module, set()

    def note(value):
        seen.add(type(value))
        return value

    scale = note(SpecConstant("scale", 7, build.uint(2)))
    module.spec_constants.append(scale)
    total = note(module.add_global("total", U32, codes.STORAGE_PRIVATE))
    helper = Function("helper", VOID)
    helper.parameters.append(note(Parameter("x", vector(F32, 2))))
    module.functions.append(helper)
    note(build.call(helper, [note(constant(vector(F32, 2), 0.5))]))
    note(build.emit(ops.DEBUG_PRINT, VOID, [note(Text('a "b"\n')), note(Undefined(F32))]))
    flag = build.load(note(build.local("flag", BOOL)))
    chosen = note(build.join(note(build.if_(flag)), build.uint(1), scale))
    note(build.switch(chosen)).cases.append(Case([1], True))
    body, counter = build.counted_loop(note(build.binary(ops.ADD, scale, scale)))
    note(build.block[-1])
    build.block = body
    build.store(total, counter)

    classes = {each for _, each in inspect.getmembers(values, inspect.isclass)}
    kinds = {each for each in classes if issubclass(each, values.Value)}
    assert seen == kinds - {values.Value, values.Named}
    verify(module)
    assert print_module(module) == EVERY_KIND


EVERY_KIND = r"""specialized %4: u32 = add %scale, %scale
specialized %scale: u32 = u32(2) id 7
global %total: ptr<private, u32>

function @main() {
  local %flag: ptr<function, bool>
  call @helper(vec2<f32>(0.5, 0.5))
  debug_print "a \"b\"\n", undefined f32
  %1: bool = load %flag
  %2: u32 = if %1 {
    yield u32(1)
  } else {
    yield %scale
  }
  switch %2 {
  case 1, default:
  }
  loop u32(0) (%3: u32) {
    %5: bool = less %3, %4
    if %5 {
    } else {
      break
    }
    store %total, %3
  } continuing {
    %6: u32 = add %3, u32(1)
    repeat %6
  }
}

function @helper(%x: vec2<f32>) {
}

entry compute "main" = @main
"""


def mixed_types(build):
    build.emit(ops.ADD, F32, [constant(F32, 1), constant(I32, 1)])


def wrong_store(build):
    build.store(build.local("x", F32), build.uint(1))


def use_outside_its_block(build):
    outer, variable = build.block, build.local("x", F32)
    build.block = build.if_(build.boolean(True)).then
    value = build.load(variable)
    build.block = outer
    build.store(variable, value)


def code_after_a_terminator(build):
    build.emit(ops.RETURN, VOID, [])
    build.load(build.local("x", F32))


def phi_without_values(build):
    build.if_(build.boolean(True)).results = [Phi(F32)]


def stray_break(build):
    build.terminate(ops.BREAK, [])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (mixed_types, "add cannot make f32"),
        (wrong_store, "store cannot make"),
        (use_outside_its_block, "argument 1 of store"),
        (code_after_a_terminator, "return is not last"),
        (phi_without_values, "without the phis' values"),
        (stray_break, "break has nowhere to go"),
    ],
)
def test_the_verifier_finds(build, make, message):
    make(build)
    with pytest.raises(AssertionError, match=message):
        verify(build.module)
