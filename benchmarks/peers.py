"""The other compilers, as far as they are installed."""

import ctypes
import functools
import shutil
from pathlib import Path

_COMPUTE = 2
_POINTER, _SIZE, _TEXT, _INT = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_char_p, ctypes.c_int
_PERFORMANCE = 2


def installed(command):
    """The command, if its program is on PATH."""
    return command if shutil.which(command[0]) else None


@functools.cache
def _shaderc():
    """The library that lies beside glslc, and a compiler from it."""
    glslc = shutil.which("glslc")
    paths = sorted(Path(glslc).parents[1].glob("lib/**/libshaderc*.so*")) if glslc else []
    if not paths:
        return None
    library = ctypes.CDLL(str(paths[0]))
    compiling = [_POINTER, _TEXT, _SIZE, _INT, _TEXT, _TEXT, _POINTER]
    for name, arguments, result in [
        ("compiler_initialize", [], _POINTER),
        ("compile_options_initialize", [], _POINTER),
        ("compile_options_set_optimization_level", [_POINTER, _INT], None),
        ("compile_options_set_source_language", [_POINTER, _INT], None),
        ("compile_options_set_generate_debug_info", [_POINTER], None),
        ("compile_into_spv", compiling, _POINTER),
        ("compile_into_preprocessed_text", compiling, _POINTER),
        ("result_get_num_errors", [_POINTER], _SIZE),
        ("result_release", [_POINTER], None),
    ]:
        function = getattr(library, f"shaderc_{name}")
        function.argtypes, function.restype = arguments, result
    return library, library.shaderc_compiler_initialize()


def shaderc(source, language, *, optimize=False, debug=False, preprocess=False, faulty=False):
    """A call that compiles a compute shader in this process, or None if shaderc cannot."""
    if language == "wgsl" or _shaderc() is None:
        return None
    library, compiler = _shaderc()
    options = library.shaderc_compile_options_initialize()
    library.shaderc_compile_options_set_source_language(options, language == "hlsl")
    library.shaderc_compile_options_set_optimization_level(options, _PERFORMANCE * optimize)
    if debug:
        library.shaderc_compile_options_set_generate_debug_info(options)
    translate = (
        library.shaderc_compile_into_preprocessed_text
        if preprocess
        else library.shaderc_compile_into_spv
    )
    data = source.encode()

    def call():
        result = translate(compiler, data, len(data), _COMPUTE, b"a", b"main", options)
        errors = library.shaderc_result_get_num_errors(result)
        library.shaderc_result_release(result)
        return errors

    return call if bool(call()) == faulty else None
