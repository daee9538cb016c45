"""The environment that a module is written for."""

from typing import Final, final

# Each environment's Vulkan version, and the newest SPIR-V that it must accept.
TARGET_ENVS: Final = {
    "vulkan1.0": (10, 10),
    "vulkan1.1": (11, 13),
    "vulkan1.1spv1.4": (11, 14),
    "vulkan1.2": (12, 15),
    "vulkan1.3": (13, 16),
    "vulkan1.4": (14, 16),
    "wgpu": (11, 13),
}
SPIRV_VERSIONS: Final = {f"1.{minor}": 10 + minor for minor in range(7)}


@final
class Target:
    """Versions are small numbers: 13 stands for 1.3."""

    def __init__(self, name: str, spirv_version: str | None = None) -> None:
        vulkan, spirv = TARGET_ENVS[name]
        self.name = name
        self.vulkan = vulkan
        self.spirv = spirv if spirv_version is None else SPIRV_VERSIONS[spirv_version]
        self.wgpu = name == "wgpu"

    def __repr__(self) -> str:
        return f"Target({self.name!r}, '1.{self.spirv - 10}')"


_NEWEST: Final = {name: Target(name) for name in TARGET_ENVS}


def target_for(name: str, spirv_version: str | None) -> Target:
    return _NEWEST[name] if spirv_version is None else Target(name, spirv_version)
