"""Just enough Vulkan to run SPIR-V and read the result back, for the examples and the tests.

Descriptor layouts come from `spirula.reflect`, so a caller gives only the data. Resources are
keyed by name, by binding in set 0, or by (set, binding).
"""

from minivk.compute import compute
from minivk.descriptors import Texture
from minivk.render import Attachment, Subpass, render

__all__ = ["Attachment", "Subpass", "Texture", "compute", "render"]
