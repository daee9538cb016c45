"""Runs one compute shader."""

import vulkan as vk

from minivk.descriptors import Program
from minivk.device import Image, Session


def compute(shader, resources, groups=(1, 1, 1), specialization=None, push_constants=b""):
    """Dispatch a module, and return what `resources` hold afterwards, under the same keys.

    A buffer is given as bytes or as a NumPy array, and an image as a `Texture`.
    """
    with Session() as session:
        program = Program(session, [shader], resources, specialization)
        settings = vk.VkComputePipelineCreateInfo(stage=program.stages[0], layout=program.layout)
        (pipeline,) = vk.vkCreateComputePipelines(session.device, None, 1, [settings], None)
        program.bind(
            vk.VK_PIPELINE_BIND_POINT_COMPUTE, session.own("Pipeline", pipeline), push_constants
        )
        vk.vkCmdDispatch(session.commands, *groups)
        for items in program.objects.values():
            for item in items:
                if isinstance(item, Image):
                    item.download()
        session.submit()
        results = dict(resources)
        for key, items in program.objects.items():
            contents = [item.read() for item in items]
            results[key] = contents if isinstance(resources[key], list) else contents[0]
        return results
