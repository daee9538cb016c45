"""A pipeline's stages, layout and descriptors, all made from the modules' reflection."""

from dataclasses import dataclass

import numpy as np
import vulkan as vk

import spirula
from minivk.device import FORMATS, LAYOUT, Buffer, Image

_STAGE_BITS = {
    "vertex": vk.VK_SHADER_STAGE_VERTEX_BIT,
    "tess_control": vk.VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
    "tess_evaluation": vk.VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
    "geometry": vk.VK_SHADER_STAGE_GEOMETRY_BIT,
    "fragment": vk.VK_SHADER_STAGE_FRAGMENT_BIT,
    "compute": vk.VK_SHADER_STAGE_COMPUTE_BIT,
}
_EVERY_STAGE = vk.VK_SHADER_STAGE_ALL
_PUSH_CONSTANT_BYTES = 128


@dataclass
class Texture:
    """A 2D image for a sampled or storage binding: pixels of shape (height, width[, 4])."""

    pixels: object
    format: str = "rgba32f"


class Program:
    """Shaders and their resources. A list of values fills an array of descriptors."""

    def __init__(self, session, shaders, resources, specialization):
        self._session = session
        self.stages = []
        self.stage_names = set()
        self.objects = {}
        """For each key of `resources`, its buffers or images."""
        self._resources = {}
        for shader in shaders:
            self._add_shader(getattr(shader, "spirv", shader), specialization or {})
        self._allocate_sets()
        for resource in self._resources.values():
            self._fill(resource, resources or {})

    def _add_shader(self, spirv, specialization):
        session = self._session
        reflection = spirula.reflect(spirv)
        module = session.create("ShaderModule", codeSize=len(spirv), pCode=spirv)
        constants = self._specialization(reflection.specialization_constants, specialization)
        for entry in reflection.entry_points:
            self.stage_names.add(entry.stage)
            self.stages.append(
                session.struct(
                    "PipelineShaderStageCreateInfo",
                    stage=_STAGE_BITS[entry.stage],
                    module=module,
                    pName=entry.name,
                    pSpecializationInfo=constants,
                )
            )
        self._resources |= {(each.set, each.binding): each for each in reflection.resources}

    def _specialization(self, constants, values):
        data, entries = b"", []
        for constant in constants:
            value = values.get(constant.name, values.get(constant.id))
            if value is not None:
                packed = np.array(value, constant.type.scalar.replace("bool", "uint32")).tobytes()
                entries.append(vk.VkSpecializationMapEntry(constant.id, len(data), len(packed)))
                data += packed
        if not entries:
            return None
        return self._session.struct(
            "SpecializationInfo",
            pMapEntries=entries,
            dataSize=len(data),
            pData=vk.ffi.from_buffer(data),
        )

    def _allocate_sets(self):
        session = self._session
        count = 1 + max((set_ for set_, _ in self._resources), default=0)
        layouts = [
            session.create("DescriptorSetLayout", pBindings=self._bindings_of(set_) or None)
            for set_ in range(count)
        ]
        push = vk.VkPushConstantRange(_EVERY_STAGE, 0, _PUSH_CONSTANT_BYTES)
        self.layout = session.create(
            "PipelineLayout", pSetLayouts=layouts, pPushConstantRanges=[push]
        )
        sizes = [
            vk.VkDescriptorPoolSize(_descriptor_type(each), each.count)
            for each in self._resources.values()
        ]
        pool = session.create("DescriptorPool", maxSets=count, pPoolSizes=sizes or None)
        request = vk.VkDescriptorSetAllocateInfo(descriptorPool=pool, pSetLayouts=layouts)
        self._sets = vk.vkAllocateDescriptorSets(session.device, request)

    def _bindings_of(self, set_):
        return [
            vk.VkDescriptorSetLayoutBinding(
                each.binding, _descriptor_type(each), each.count, _EVERY_STAGE
            )
            for each in self._resources.values()
            if each.set == set_
        ]

    def _fill(self, resource, values):
        keys = [resource.name, resource.block_name, (resource.set, resource.binding)]
        keys += [resource.binding] if resource.set == 0 else []
        key = next((key for key in keys if key in values), None)
        if resource.kind == "sampler":
            objects = [None] * resource.count
        elif key is not None:
            given = values[key] if isinstance(values[key], list) else [values[key]]
            objects = self.objects[key] = [self._make(resource, value) for value in given]
        elif resource.stages:
            raise KeyError(f"no value for '{resource.name}' at {resource.set, resource.binding}")
        else:
            return
        field = "pBufferInfo" if isinstance(objects[0], Buffer) else "pImageInfo"
        write = vk.VkWriteDescriptorSet(
            dstSet=self._sets[resource.set],
            dstBinding=resource.binding,
            descriptorCount=len(objects),
            descriptorType=_descriptor_type(resource),
            **{field: [self._describe(each) for each in objects]},
        )
        vk.vkUpdateDescriptorSets(self._session.device, 1, [write], 0, None)

    def _make(self, resource, value):
        if isinstance(value, Image):
            return value
        if not isinstance(value, Texture):
            return Buffer(self._session, value)
        is_storage = resource.kind == "storage_image"
        usage = vk.VK_IMAGE_USAGE_STORAGE_BIT if is_storage else vk.VK_IMAGE_USAGE_SAMPLED_BIT
        pixels = np.asarray(value.pixels, FORMATS[value.format][1])
        image = Image(self._session, value.format, pixels, usage)
        image.upload()
        return image

    def _describe(self, item):
        if isinstance(item, Buffer):
            return vk.VkDescriptorBufferInfo(item.handle, 0, item.size)
        nearest_and_repeating = self._session.create("Sampler")
        return vk.VkDescriptorImageInfo(nearest_and_repeating, item and item.view, LAYOUT)

    def bind(self, bind_point, pipeline, push_constants):
        commands, sets = self._session.commands, self._sets
        vk.vkCmdBindPipeline(commands, bind_point, pipeline)
        vk.vkCmdBindDescriptorSets(commands, bind_point, self.layout, 0, len(sets), sets, 0, None)
        if data := bytes(push_constants):
            values = vk.ffi.from_buffer(data)
            vk.vkCmdPushConstants(commands, self.layout, _EVERY_STAGE, 0, len(data), values)


def _descriptor_type(resource):
    return getattr(vk, f"VK_DESCRIPTOR_TYPE_{resource.kind.upper()}")
