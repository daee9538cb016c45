import threading

import pytest

from support import compile_valid, expect_error

LONG = 20_000
"""Far more than recursion would survive in the small stack."""
HEAD = "@group(0) @binding(0) var<storage, read_write> x: i32;\n"


def kernel(body, before=""):
    return f"{HEAD}{before}\n@compute @workgroup_size(1) fn main() {{ {body} }}"


def lines(pattern, count=LONG):
    return "\n".join(pattern.format(n=n, next=n + 1) for n in range(count))


FLAT = {
    "sum": lambda: kernel(f"let a = x; x = a{' + a' * LONG}; if false {{ workgroupBarrier(); }}"),
    "conjunction": lambda: kernel(f"let a = x > 0; if a{' && a' * LONG} {{ x = 1; }}"),
    "else if": lambda: kernel(lines("if x == {n} {{ x = 1; }} else ", 1500) + "{ }"),
    "cases": lambda: kernel(f"switch x {{ {lines('case {n} {{ }}', 3000)} default {{ }} }}"),
    "forward uses": lambda: kernel(
        "x = c0;", lines("const c{n} = c{next};") + f"const c{LONG} = 1;"
    ),
    "calls": lambda: kernel("f0();", lines("fn f{n}() {{ f{next}(); }}", 2000) + "fn f2000() {}"),
    "huge array": lambda: kernel("var a: array<i32, 100000000>; x = a[x];"),
    "doubling constants": lambda: kernel(
        "let unused = c25;",
        "const c0 = 1;" + lines("const c{next} = array(c{n}, c{n});", 25),
    ),
}

NESTED = {
    "parentheses": lambda n: kernel(f"x = {'(' * n}x{')' * n};"),
    "unary": lambda n: kernel(f"x = {'~' * n}x;"),
    "arguments": lambda n: kernel(f"x = {'abs(' * n}x{')' * n};"),
    "swizzles": lambda n: kernel(f"x = vec2(x){'.yx' * n}.x;"),
    "blocks": lambda n: kernel(f"{'if true {' * n} workgroupBarrier(); {'}' * n}"),
    "loops": lambda n: kernel(f"{'while x > 0 {' * n} x--; {'}' * n}"),
    "templates": lambda n: kernel(f"var a: {'array<' * n}i32{', 1>' * n};"),
    "aliases": lambda n: kernel(
        f"var a: t{n};", "alias t0 = i32;" + lines("alias t{next} = array<t{n}, 1>;", n)
    ),
}


def in_small_stack(action):
    faults = []

    def run():
        try:
            action()
        except BaseException as fault:
            faults.append(fault)

    previous = threading.stack_size(512 * 1024)
    try:
        thread = threading.Thread(target=run)
        thread.start()
    finally:
        threading.stack_size(previous)
    thread.join()
    if faults:
        raise faults[0]


@pytest.mark.parametrize("shape", FLAT)
def test_flat_chains_are_not_nesting(shape):
    in_small_stack(lambda: compile_valid(FLAT[shape](), language="wgsl"))


@pytest.mark.parametrize("shape", NESTED)
def test_nesting_is_bounded(shape):
    in_small_stack(lambda: compile_valid(NESTED[shape](250), language="wgsl"))
    in_small_stack(lambda: expect_error(NESTED[shape](300), "255", language="wgsl"))
