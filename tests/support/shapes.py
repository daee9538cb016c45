"""Shaders that grow in one direction. Each takes a language and a size, and returns its text."""

from support.languages import shader


def _each(template, numbers, separator="\n"):
    return separator.join(template.replace("#N", str(n)).replace("#P", str(n - 1)) for n in numbers)


def _pick(language, c_family, wgsl):
    return wgsl if language == "wgsl" else c_family


def _variable(language, type_):
    return _pick(language, f"{type_} v;", f"var v: {type_};")


# Nesting.


def parentheses(language, depth):
    return shader(language, f"x = {'(' * depth}x{' + 1)' * depth};")


def subscripts(language, depth):
    return shader(language, f"x = {'data[' * depth}x{']' * depth};")


def calls(language, depth):
    return shader(language, f"x = {'abs(' * depth}x{')' * depth};")


def blocks(language, depth):
    return shader(language, f"{'{' * depth} x++; {'}' * depth}")


def branches(language, depth):
    return shader(language, f"{'if (x > 0) { x--;' * depth}{'}' * depth}")


def loops(language, depth):
    return shader(language, f"{'while (x > 0) { x--;' * depth}{'}' * depth}")


def nested_structs(language, depth):
    member = _pick(language, "struct S#N { S#P m; };", "struct S#N { m: S#P }")
    first = _pick(language, "struct S0 { int m; };", "struct S0 { m: i32 }")
    path = "v" + ".m" * depth
    body = f"{_variable(language, f'S{depth - 1}')} {path} = x; x += {path};"
    return shader(language, body, first + _each(member, range(1, depth)))


def nested_arrays(language, depth):
    declaration = _pick(
        language, f"int v{'[1]' * depth};", f"var v: {'array<' * depth}i32{', 1>' * depth};"
    )
    return shader(language, f"{declaration} v{'[0]' * depth} = x; x += v{'[0]' * depth};")


def indices(language, count):
    """One access, through arrays into a vector."""
    depth = count - 1
    declaration = {
        "glsl": f"ivec2 v{'[1]' * depth};",
        "hlsl": f"int2 v{'[1]' * depth};",
        "wgsl": f"var v: {'array<' * depth}vec2i{', 1>' * depth};",
    }[language]
    return shader(language, f"{declaration} v{'[0]' * depth}[x] = x;")


def constructs(language, depth):
    """Each block lies in the last arm of a chain, so SPIR-V nests more deeply than the source."""
    chain = _each("if (x == #N) { x = #P; } else", range(3), " ") + " if (x > 3) { x--;"
    lazy = _pick(language, 250, 250 - depth)  # WGSL counts blocks and brackets together.
    innermost = f"if ({'data[x] > 0 && (' * lazy}x > 0{')' * lazy}) {{ x = 1; }}"
    return shader(language, f"{chain * depth}{innermost}{'} else { x++; }' * depth}")


def macro_arguments(language, depth):
    return shader(language, f"x = {'F(' * depth}x{')' * depth};", "#define F(a) a + 1")


def template_instances(language, depth):
    first = "template<typename T> T f0(T a) { return a + 1; }"
    rest = _each("template<typename T> T f#N(T a) { return f#P(a); }", range(1, depth))
    return shader(language, f"x = f{depth - 1}(x);", first + rest)


# Chains.


def terms(language, count):
    return shader(language, f"x = x{' + x' * (count - 1)};")


def conditions(language, count):
    return shader(language, f"if ({_each('x != #N', range(count), ' && ')}) {{ x = -1; }}")


def negations(language, count):
    return shader(language, f"x = {'~' * count}x;")


def choices(language, count):
    return shader(language, f"x = {_each('x == #N ? #P :', range(count), ' ')} 0;")


def assignments(language, count):
    return shader(language, f"{'x = ' * count}1;")


def swizzles(language, count):
    vector = {"glsl": "ivec2(x, 1)", "hlsl": "int2(x, 1)", "wgsl": "vec2(x, 1)"}[language]
    return shader(language, f"x = {vector}{'.yx' * count}.x;")


def else_ifs(language, count):
    return shader(language, _each("if (x == #N) { x = #P; }", range(count), "\nelse "))


def cases(language, count):
    labels = _each("case #N: { x = #P; break; }", range(count))
    return shader(language, f"switch (x) {{ {labels} default: {{ break; }} }}")


def statements(language, count):
    return shader(language, _each("x = x * 3 + data[#N];", range(count)))


def call_chain(language, count):
    function = _pick(
        language,
        "int f#N(int a) { return f#P(a) + 1; }",
        "fn f#N(a: i32) -> i32 { return f#P(a) + 1; }",
    )
    first = _pick(language, "int f0(int a) { return a; }", "fn f0(a: i32) -> i32 { return a; }")
    return shader(language, f"x = f{count - 1}(x);", first + _each(function, range(1, count)))


def constant_chain(language, count):
    keyword = {"glsl": "const int", "hlsl": "static const int", "wgsl": "const"}[language]
    numbers = range(count - 1, 0, -1) if language == "wgsl" else range(1, count)
    chain = _each(f"{keyword} c#N = c#P + 1;", numbers)
    return shader(language, f"x = c{count - 1};", f"{keyword} c0 = 0;{chain}")


def macro_chain(language, count):
    return shader(
        language, f"x = M{count - 1};", "#define M0 1\n" + _each("#define M#N M#P", range(1, count))
    )


def doubling_macros(language, levels):
    macros = "#define M0 x++;\n" + _each("#define M#N M#P M#P", range(1, levels + 1))
    return shader(language, f"M{levels}", macros)


# Breadth.


def constant_table(language, count):
    numbers = _each("#N", range(count), ", ")
    declaration = {
        "glsl": f"const int table[{count}] = {{{numbers}}};",
        "hlsl": f"static const int table[{count}] = {{{numbers}}};",
        "wgsl": f"const table = array<i32, {count}>({numbers});",
    }[language]
    return shader(language, "x = table[x];", declaration)


def members(language, count):
    fields = _each(_pick(language, "int m#N;", "m#N: i32,"), range(count))
    return shader(
        language, f"{_variable(language, 'S')} v.m0 = x; x += v.m0;", f"struct S {{ {fields} }};"
    )


def parameters(language, count):
    listed = _each(_pick(language, "int p#N", "p#N: i32"), range(count), ", ")
    head = _pick(language, f"int f({listed})", f"fn f({listed}) -> i32")
    return shader(language, f"x = f({', '.join('x' * count)});", head + "{ return p0; }")


def global_variables(language, count):
    declaration = {"glsl": "int g#N;", "hlsl": "static int g#N;", "wgsl": "var<private> g#N: i32;"}
    return shader(
        language, _each("g#N = x;", range(count)), _each(declaration[language], range(count))
    )


def local_variables(language, count):
    return shader(language, _each(_pick(language, "int v#N = x;", "var v#N = x;"), range(count)))


def ids(language, count):
    return shader(language, f"x = {'~' * 100}x;\n" * (count // 100))


def long_array(language, length):
    declaration = _pick(language, f"int v[{length}];", f"var v: array<i32, {length}>;")
    return shader(language, f"{declaration} v[x] = 1; x = v[1];")


def long_name(language, length):
    name = "n" * length
    return shader(language, f"{_pick(language, 'int', 'var')} {name} = x; x += {name};")


def functions(language, count):
    """Ordinary code: vector arithmetic, a loop and a branch in each function."""
    vector = {"glsl": "vec3", "hlsl": "float3", "wgsl": "vec3f"}[language]
    head = _pick(language, "float shade#N(float a)", "fn shade#N(a: f32) -> f32")
    body = f"""{{
        {_pick(language, vector, "var")} v = normalize({vector}(a, a * #N.5, 1.0));
        for ({_pick(language, "int", "var")} i = 0; i < data[#N]; i++) {{
            v += cross(v.zxy, {vector}(sin(a), 2.0, cos(v.x))) * 0.25;
            if (dot(v, v) > #N.0) {{ break; }}
        }}
        return clamp(length(v.xy) - v.z, 0.0, 9.0);
    }}"""
    call = _pick(language, "x += int(shade#N(float(x)));", "x += i32(shade#N(f32(x)));")
    return shader(language, _each(call, range(count)), _each(head + body, range(count)))


def macro_uses(language, count):
    macros = """#define JOIN(a, b) a##b
        #define SQUARE(a) ((a) * (a))
        #define STEP(n) int JOIN(v, n) = SQUARE(x + n) - SQUARE(n); x ^= JOIN(v, n);"""
    return shader(language, _each("STEP(#N)", range(count)), macros)


def skipped_lines(language, count):
    lines = _each("float unused#N(float a) { return a * #N.0; } // Never read.", range(count))
    return shader(language, "x++;", f"#if 0\n{lines}\n#endif")


def templates(language, count):
    declaration = """template<typename T, int N> struct Sum {
        T parts[2];
        T total() { return parts[0] * N + parts[1]; }
    };"""
    use = "{ Sum<int, #N> s = {x, 1}; x = s.total(); }"
    return shader(language, _each(use, range(count)), declaration)
