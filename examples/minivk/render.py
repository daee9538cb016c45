"""Runs one render pass of any number of subpasses, with one draw in each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import vulkan as vk

from minivk.descriptors import Program
from minivk.device import ANY_ACCESS, FORMATS, LAYOUT, Image, Session

_GRAPHICS = vk.VK_PIPELINE_BIND_POINT_GRAPHICS
_ALL_COMPONENTS = 0b1111


@dataclass
class Attachment:
    """It starts as zeros, or as ones if it holds depth."""

    format: str = "rgba32f"
    samples: int = 1


@dataclass
class Subpass:
    """Draws triangles with no vertex buffer. Attachments are named by their place in the list."""

    shaders: Sequence
    colours: Sequence[int]
    inputs: Mapping = field(default_factory=dict)
    """From a resource's key to an attachment or a list of them, by input attachment index."""
    depth: int | None = None
    resources: Mapping = field(default_factory=dict)
    specialization: Mapping | None = None
    push_constants: bytes = b""
    vertices: int = 3
    instances: int = 1


def render(subpasses, attachments, size=(4, 4)):
    """Returns each attachment's pixels as [y, x, component]; None for a multisampled one."""
    with Session() as session:
        images = [_image(session, attachment, size) for attachment in attachments]
        render_pass = _render_pass(session, subpasses, attachments)
        programs = [_program(session, subpass, images) for subpass in subpasses]
        _begin(session, render_pass, images, size)
        for number, (subpass, program) in enumerate(zip(subpasses, programs, strict=True)):
            if number:
                vk.vkCmdNextSubpass(session.commands, vk.VK_SUBPASS_CONTENTS_INLINE)
            samples = attachments[subpass.colours[0]].samples
            settings = session.struct(
                "GraphicsPipelineCreateInfo",
                pStages=program.stages,
                layout=program.layout,
                renderPass=render_pass,
                subpass=number,
                **_fixed_state(session, subpass, program, samples, size),
            )
            (pipeline,) = vk.vkCreateGraphicsPipelines(session.device, None, 1, [settings], None)
            program.bind(_GRAPHICS, session.own("Pipeline", pipeline), subpass.push_constants)
            vk.vkCmdDraw(session.commands, subpass.vertices, subpass.instances, 0, 0)
        vk.vkCmdEndRenderPass(session.commands)
        readable = [i for i, each in zip(images, attachments, strict=True) if each.samples == 1]
        for image in readable:
            image.download()
        session.submit()
        return [image.read() if image in readable else None for image in images]


def _image(session, attachment, size):
    _, component, count = FORMATS[attachment.format]
    usage = vk.VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT | (
        vk.VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
        if attachment.format.startswith("depth")
        else vk.VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
    )
    pixels = np.zeros((size[1], size[0], count), component)
    return Image(session, attachment.format, pixels, usage, attachment.samples)


def _listed(numbers):
    return numbers if isinstance(numbers, list) else [numbers]


def _program(session, subpass, images):
    inputs = {key: [images[n] for n in _listed(numbers)] for key, numbers in subpass.inputs.items()}
    return Program(
        session, subpass.shaders, {**subpass.resources, **inputs}, subpass.specialization
    )


def _render_pass(session, subpasses, attachments):
    def references(numbers):
        return [vk.VkAttachmentReference(number, LAYOUT) for number in numbers] or None

    return session.create(
        "RenderPass",
        pAttachments=[
            vk.VkAttachmentDescription(
                format=FORMATS[each.format][0],
                samples=each.samples,
                loadOp=vk.VK_ATTACHMENT_LOAD_OP_CLEAR,
                initialLayout=LAYOUT,
                finalLayout=LAYOUT,
            )
            for each in attachments
        ],
        pSubpasses=[
            session.struct(
                "SubpassDescription",
                pipelineBindPoint=_GRAPHICS,
                pInputAttachments=references(n for ns in each.inputs.values() for n in _listed(ns)),
                pColorAttachments=references(each.colours),
                pDepthStencilAttachment=None if each.depth is None else references([each.depth]),
            )
            for each in subpasses
        ],
        pDependencies=[_dependency(number) for number in range(1, len(subpasses))] or None,
    )


def _dependency(number):
    stages = vk.VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT
    return vk.VkSubpassDependency(number - 1, number, stages, stages, ANY_ACCESS, ANY_ACCESS)


def _area(size):
    return vk.VkRect2D(extent=vk.VkExtent2D(*size))


def _begin(session, render_pass, images, size):
    framebuffer = session.create(
        "Framebuffer",
        renderPass=render_pass,
        pAttachments=[image.view for image in images],
        width=size[0],
        height=size[1],
        layers=1,
    )
    clears = [
        vk.VkClearValue(depthStencil=vk.VkClearDepthStencilValue(depth=float(image.is_depth)))
        for image in images
    ]
    begin = vk.VkRenderPassBeginInfo(
        renderPass=render_pass, framebuffer=framebuffer, renderArea=_area(size), pClearValues=clears
    )
    vk.vkCmdBeginRenderPass(session.commands, begin, vk.VK_SUBPASS_CONTENTS_INLINE)


def _fixed_state(session, subpass, program, samples, size):
    has_depth = subpass.depth is not None
    has_patches = "tess_control" in program.stage_names
    blend = vk.VkPipelineColorBlendAttachmentState(colorWriteMask=_ALL_COMPONENTS)
    states = {
        "VertexInput": {},
        "InputAssembly": {
            "topology": vk.VK_PRIMITIVE_TOPOLOGY_PATCH_LIST
            if has_patches
            else vk.VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST
        },
        "Tessellation": {"patchControlPoints": 3},
        "Viewport": {"pViewports": [vk.VkViewport(0, 0, *size, 0, 1)], "pScissors": [_area(size)]},
        "Rasterization": {"lineWidth": 1.0},
        "Multisample": {"rasterizationSamples": samples},
        "DepthStencil": {
            "depthTestEnable": has_depth,
            "depthWriteEnable": has_depth,
            "depthCompareOp": vk.VK_COMPARE_OP_LESS,
        },
        "ColorBlend": {"pAttachments": [blend] * len(subpass.colours)},
    }
    return {
        f"p{name}State": session.struct(f"Pipeline{name}StateCreateInfo", **fields)
        for name, fields in states.items()
    }
