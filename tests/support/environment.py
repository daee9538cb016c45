"""Finds SPIRV-Tools, the Vulkan loader and lavapipe, wherever they were installed."""

import ctypes
import os
import shutil
import sys
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]
_OWN_TOOLS = REPOSITORY / ".dev/tools"  # Where scripts/test.sh puts conda's packages.


def _prefixes():
    validator = shutil.which("spirv-val")
    return [*([Path(validator).parents[1]] if validator else []), Path("/usr")]


def use_installed_tools():
    folders = [Path(sys.executable).parent, _OWN_TOOLS / "bin", os.environ["PATH"]]
    os.environ["PATH"] = os.pathsep.join(map(str, folders))
    for prefix in _prefixes():
        if drivers := sorted(prefix.glob("share/vulkan/icd.d/lvp_icd*.json")):
            os.environ["VK_DRIVER_FILES"] = os.pathsep.join(map(str, drivers))
            if (prefix / "lib/libvulkan.so.1").exists():
                # Once it is loaded, a request by name finds it.
                ctypes.CDLL(str(prefix / "lib/libvulkan.so.1"))
            return


def for_child_process():
    """The environment in which another Python finds the same Vulkan loader."""
    libraries = [str(prefix / "lib") for prefix in _prefixes()]
    return os.environ | {"LD_LIBRARY_PATH": os.pathsep.join(libraries)}
