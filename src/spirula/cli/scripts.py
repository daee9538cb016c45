"""The installed executables. Unlike `main`, they own their process, and spare it two costs."""

import gc
import os
import sys
from contextlib import suppress
from functools import partial
from typing import NoReturn

from spirula.cli import main


def spirula(*command: str) -> NoReturn:
    arguments = [*command, *sys.argv[1:]]
    if not arguments or arguments[0] == "build":
        sys.exit(main(arguments))
    # Imports make no garbage, so collections that walk all their objects are put off.
    gc.set_threshold(200_000)
    status = main(arguments)
    # Every file is closed by now. Taking the interpreter apart would cost more than the compile.
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(BrokenPipeError):
            stream.flush()
    os._exit(status)


glslang = partial(spirula, "glslang")
glslc = partial(spirula, "glslc")
dxc = partial(spirula, "dxc")
tint = partial(spirula, "tint")
