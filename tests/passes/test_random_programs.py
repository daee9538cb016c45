"""Optimized or not, a random program leaves on lavapipe what its own evaluation gives.

SPIRULA_SEEDS=1000:20000 runs another range of seeds.
"""

import os

import numpy as np
import pytest

from minivk import compute
from support import compile_valid
from support.programs import LANGUAGES, OUTPUTS, Program

SEEDS = range(*map(int, os.environ.get("SPIRULA_SEEDS", "0:100").split(":")))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("seed", SEEDS)
def test_program_gives_its_own_result(seed, language):
    program = Program(seed)
    source, expected = program.source(language), program.evaluate()
    buffers = {0: np.array(program.inputs, np.uint32), 1: np.zeros(OUTPUTS, np.uint32)}
    for optimize in (False, True):
        module = compile_valid(source, language=language, stage="compute", optimize=optimize)
        assert compute(module, buffers)[1].tolist() == expected, f"{optimize=}\n{source}"
