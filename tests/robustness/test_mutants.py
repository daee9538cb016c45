"""A damaged shader gives a valid module or a located error."""

import random

import pytest

import spirula
from support import compile_valid
from support.languages import LANGUAGES
from support.mutants import assert_located, mutate, valid_shaders

MUTANTS = 500


@pytest.mark.parametrize("optimize", [False, True])
@pytest.mark.parametrize("language", LANGUAGES)
def test_mutants(language, optimize):
    chance, shaders, accepted = random.Random(f"{language} {optimize}"), valid_shaders(language), 0
    for _ in range(MUTANTS):
        path, text, options = chance.choice(shaders)
        mutant = mutate(text, chance, chance.choice(shaders)[1])
        try:
            try:
                compile_valid(mutant, path=path, **options | {"optimize": optimize})
                accepted += 1
            except spirula.CompileError as error:
                assert_located(error)
        except AssertionError as fault:
            pytest.fail(f"{fault}\nin this mutant of {path}:\n{mutant}")
    assert 0 < accepted < MUTANTS
