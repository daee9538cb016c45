"""The scripts in examples/ run, and give what they show."""

import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from spirula.cli import main
from support.environment import REPOSITORY, for_child_process

SIZE = (160, 72)


def run_example(name, *arguments):
    command = [sys.executable, REPOSITORY / "examples" / name, *arguments]
    done = subprocess.run(command, env=for_child_process(), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def difference(first, second):
    return np.abs(np.asarray(first, int) - np.asarray(second, int))


def test_deferred_shading_saves_the_picture_in_the_docs(folder):
    run_example("deferred_shading.py", "picture.png")
    shown = Image.open(REPOSITORY / "docs/deferred.png").convert("RGB")
    assert difference(Image.open("picture.png"), shown).mean() < 1


@pytest.mark.parametrize("optimize", [False, True])
@pytest.mark.parametrize("language", ["hlsl", "wgsl"])
def test_every_language_draws_the_same_scene(language, optimize):
    from deferred_shading import draw

    expected = draw("glsl", SIZE, optimize=not optimize)
    assert len(np.unique(expected.reshape(-1, 4), axis=0)) > 1000
    assert difference(draw(language, SIZE, optimize=optimize), expected).max() <= 1


def test_wgpu_compute():
    assert run_example("wgpu_compute.py").splitlines() == [
        "1.0 [0.5, 8.0, 0.0]",
        "2.0 [0.5, 9.0, 0.0]",
        "4.0 [0.5, 9.5, 0.0]",
    ]


def test_the_example_project_builds(folder, capsys):
    assert main(["build", str(REPOSITORY / "examples/deferred"), "--output", "out"]) == 0
    assert capsys.readouterr().out == "7 compiled, 0 up to date, 0 failed\n"
