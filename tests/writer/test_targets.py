"""What changes with the version of SPIR-V."""

import pytest

from support import assert_absent, assert_in_order, compile_valid, expect_error

BUFFER = """#version 450
layout(local_size_x_id = 3) in;
layout(binding = 0) buffer Data { uint data[]; };
uint scratch;
void main() { scratch = 1u; data[0] = scratch; }
"""
VOTE = """#version 450
#extension GL_KHR_shader_subgroup_vote : require
void main() {
    subgroupAny(true);
}
"""
DEMOTE = """#version 450
#extension GL_EXT_demote_to_helper_invocation : require
void main() { demote; }
"""


@pytest.mark.parametrize(("version", "word"), [(f"1.{n}", 0x10000 | n << 8) for n in range(7)])
def test_the_header_has_the_version(version, word):
    module = compile_valid(BUFFER, stage="compute", spirv_version=version)
    assert int.from_bytes(module.spirv[4:8], "little") == word


def test_storage_buffers_are_uniform_buffer_blocks_before_1_3():
    old = compile_valid(BUFFER, stage="compute", target_env="vulkan1.0")
    assert_in_order(old, "OpDecorate %Data BufferBlock", "OpVariable %_ Uniform")
    new = compile_valid(BUFFER, stage="compute", target_env="vulkan1.1")
    assert_in_order(new, "OpDecorate %Data Block", "OpVariable %_ StorageBuffer")


def test_the_entry_point_lists_every_global_from_1_4_on():
    listed = 'OpEntryPoint GLCompute %main "main" ... %scratch'
    assert_absent(compile_valid(BUFFER, stage="compute"), listed)
    assert_in_order(compile_valid(BUFFER, stage="compute", target_env="vulkan1.2"), listed)


def test_a_specialized_workgroup_size():
    old = compile_valid(BUFFER, stage="compute", target_env="vulkan1.2")
    assert_in_order(old, "SpecId 3", "BuiltIn WorkgroupSize")
    new = compile_valid(BUFFER, stage="compute", target_env="vulkan1.3")
    assert_in_order(new, "OpExecutionModeId %main LocalSizeId $x", "OpDecorate $x SpecId 3")
    assert_absent(new, "WorkgroupSize")


def test_an_extension_is_declared_until_it_is_core():
    extension = 'OpExtension "SPV_EXT_demote_to_helper_invocation"'
    assert_in_order(compile_valid(DEMOTE, stage="fragment"), extension)
    assert_absent(compile_valid(DEMOTE, stage="fragment", target_env="vulkan1.3"), extension)


def test_what_a_version_lacks_is_a_located_error():
    expect_error(VOTE, "compile for vulkan1.1", line=4, stage="compute", target_env="vulkan1.0")


def test_an_extension_that_is_not_allowed_is_a_located_error():
    expect_error(DEMOTE, "SPV_EXT_demote", line=3, stage="fragment", allowed_extensions=["KHR"])


def test_names_can_be_left_out():
    assert_absent(compile_valid(BUFFER, stage="compute", debug="none"), "OpName", "OpSource")
