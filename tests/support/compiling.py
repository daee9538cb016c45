"""Compiles shaders, and holds every module to spirv-val."""

import subprocess

import pytest

import spirula
from spirula.options.record import Options

_VALIDATOR_ENVS = {"wgpu": "vulkan1.1"}
_OLDEST_ENV_FOR_SPIRV = {"1.4": "vulkan1.1spv1.4", "1.5": "vulkan1.2", "1.6": "vulkan1.3"}


def run_tool(*command, stdin=b""):
    """A program's standard output. Its failure fails the test."""
    done = subprocess.run(command, input=stdin, capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")
    return done.stdout


def validate(spirv, target_env="vulkan1.1", *flags):
    env = _VALIDATOR_ENVS.get(target_env, target_env)
    run_tool("spirv-val", "--target-env", env, *flags, "-", stdin=spirv)


def compile_valid(source, *, path="<source>", **keywords):
    """`spirula.compile`, then spirv-val with the flags that the source and options call for."""
    module = spirula.compile(source, path=path, **keywords)
    options = Options(keywords)
    text = source if isinstance(source, str) else source.decode(errors="replace")
    is_tight = options.layout in ("dx", "scalar") or "scalar_block_layout" in text
    flags = ["--scalar-block-layout" if is_tight else "--relax-block-layout"]
    env = _OLDEST_ENV_FOR_SPIRV.get(options.spirv_version, options.target_env)
    validate(module.spirv, env, *flags)
    return module


def diagnostics(source, **keywords):
    """The errors and warnings of a shader that must be refused."""
    with pytest.raises(spirula.CompileError) as refusal:
        spirula.compile(source, **keywords)
    assert "internal error" not in str(refusal.value)
    return refusal.value.diagnostics


def expect_error(source, message, line=None, **keywords):
    """The shader has exactly one error, which holds `message`. Returns it."""
    errors = [each for each in diagnostics(source, **keywords) if each.severity == "error"]
    assert len(errors) == 1, "\n".join(map(str, errors))
    assert message in errors[0].message
    assert errors[0].line == line if line is not None else errors[0].line > 0
    return errors[0]
