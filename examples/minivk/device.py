"""The Vulkan device, and a session that records commands and owns what they use."""

import functools
from contextlib import ExitStack

import numpy as np
import vulkan as vk

# For each format: Vulkan's number, the type of a component, and how many components.
FORMATS = {
    "rgba8": (vk.VK_FORMAT_R8G8B8A8_UNORM, np.uint8, 4),
    "rgba16f": (vk.VK_FORMAT_R16G16B16A16_SFLOAT, np.float16, 4),
    "rgba32f": (vk.VK_FORMAT_R32G32B32A32_SFLOAT, np.float32, 4),
    "rgba32i": (vk.VK_FORMAT_R32G32B32A32_SINT, np.int32, 4),
    "rgba32ui": (vk.VK_FORMAT_R32G32B32A32_UINT, np.uint32, 4),
    "r32f": (vk.VK_FORMAT_R32_SFLOAT, np.float32, 1),
    "r32i": (vk.VK_FORMAT_R32_SINT, np.int32, 1),
    "r32ui": (vk.VK_FORMAT_R32_UINT, np.uint32, 1),
    "depth32f": (vk.VK_FORMAT_D32_SFLOAT, np.float32, 1),
}
# Every image stays in the one layout that every use accepts.
LAYOUT = vk.VK_IMAGE_LAYOUT_GENERAL
ANY_ACCESS = vk.VK_ACCESS_MEMORY_READ_BIT | vk.VK_ACCESS_MEMORY_WRITE_BIT
ANY_STAGE = vk.VK_PIPELINE_STAGE_ALL_COMMANDS_BIT

_HOST_MEMORY = vk.VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | vk.VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
_TRANSFERS = vk.VK_IMAGE_USAGE_TRANSFER_SRC_BIT | vk.VK_IMAGE_USAGE_TRANSFER_DST_BIT
_BUFFER_USAGE = (
    vk.VK_BUFFER_USAGE_TRANSFER_SRC_BIT
    | vk.VK_BUFFER_USAGE_TRANSFER_DST_BIT
    | vk.VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT
    | vk.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT
)


@functools.cache
def open_device():
    """The first device, with every feature on but robust access, which would hide faults."""
    application = vk.VkApplicationInfo(apiVersion=vk.VK_MAKE_VERSION(1, 3, 0))
    instance = vk.vkCreateInstance(vk.VkInstanceCreateInfo(pApplicationInfo=application), None)
    physical = vk.vkEnumeratePhysicalDevices(instance)[0]
    newest = vk.VkPhysicalDeviceVulkan13Features()
    newer = vk.VkPhysicalDeviceVulkan12Features(pNext=newest)
    new = vk.VkPhysicalDeviceVulkan11Features(pNext=newer)
    features = vk.VkPhysicalDeviceFeatures2(pNext=new)
    vk.lib.vkGetPhysicalDeviceFeatures2(physical, vk.ffi.addressof(features))
    features.features.robustBufferAccess = newest.robustImageAccess = False
    queue = vk.VkDeviceQueueCreateInfo(queueFamilyIndex=0, pQueuePriorities=[1.0])
    settings = vk.VkDeviceCreateInfo(pNext=features, pQueueCreateInfos=[queue])
    device = vk.vkCreateDevice(physical, settings, None)
    return device, vk.vkGetPhysicalDeviceMemoryProperties(physical)


class Session(ExitStack):
    """One command buffer. Leaving the session destroys all that was made through it."""

    def __init__(self):
        super().__init__()
        self.device, self._memory = open_device()
        self._structs = []
        pool = self.create("CommandPool", queueFamilyIndex=0)
        request = vk.VkCommandBufferAllocateInfo(commandPool=pool, commandBufferCount=1)
        (self.commands,) = vk.vkAllocateCommandBuffers(self.device, request)
        vk.vkBeginCommandBuffer(self.commands, vk.VkCommandBufferBeginInfo())

    def struct(self, name, /, **fields):
        """A `Vk` struct. The bindings free what a struct points at once Python drops it."""
        struct = getattr(vk, f"Vk{name}")(**fields)
        self._structs.append((struct, fields))
        return struct

    def create(self, kind, /, **fields):
        settings = self.struct(f"{kind}CreateInfo", **fields)
        return self.own(kind, getattr(vk, f"vkCreate{kind}")(self.device, settings, None))

    def own(self, kind, handle):
        self.callback(getattr(vk, f"vkDestroy{kind}"), self.device, handle, None)
        return handle

    def allocate(self, needs, properties=0):
        index = next(
            index
            for index in range(self._memory.memoryTypeCount)
            if needs.memoryTypeBits >> index & 1
            and self._memory.memoryTypes[index].propertyFlags & properties == properties
        )
        request = vk.VkMemoryAllocateInfo(allocationSize=needs.size, memoryTypeIndex=index)
        memory = vk.vkAllocateMemory(self.device, request, None)
        self.callback(vk.vkFreeMemory, self.device, memory, None)
        return memory

    def barrier(self, images=None):
        """Wait for everything so far."""
        wanted = ANY_ACCESS | vk.VK_ACCESS_HOST_READ_BIT
        memory = vk.VkMemoryBarrier(srcAccessMask=ANY_ACCESS, dstAccessMask=wanted)
        stages = ANY_STAGE, ANY_STAGE | vk.VK_PIPELINE_STAGE_HOST_BIT
        count = len(images or ())
        vk.vkCmdPipelineBarrier(self.commands, *stages, 0, 1, [memory], 0, None, count, images)

    def submit(self):
        self.barrier()
        vk.vkEndCommandBuffer(self.commands)
        queue = vk.vkGetDeviceQueue(self.device, 0, 0)
        vk.vkQueueSubmit(
            queue, 1, [self.struct("SubmitInfo", pCommandBuffers=[self.commands])], None
        )
        vk.vkQueueWaitIdle(queue)


class Buffer:
    """Holds a copy of bytes or of a NumPy array, and reads back in the same form."""

    def __init__(self, session, contents):
        self._form = contents
        data = contents.tobytes() if isinstance(contents, np.ndarray) else bytes(contents)
        self.size = len(data)
        self.handle = session.create("Buffer", size=self.size, usage=_BUFFER_USAGE)
        needs = vk.vkGetBufferMemoryRequirements(session.device, self.handle)
        memory = session.allocate(needs, _HOST_MEMORY)
        vk.vkBindBufferMemory(session.device, self.handle, memory, 0)
        self._mapped = vk.vkMapMemory(session.device, memory, 0, self.size, 0)
        self._mapped[:] = data

    def read(self):
        data = bytes(self._mapped[:])
        if not isinstance(self._form, np.ndarray):
            return data
        return np.frombuffer(data, self._form.dtype).reshape(self._form.shape)


class Image:
    """A 2D image with its view. `pixels` has the shape (height, width[, components])."""

    def __init__(self, session, format_name, pixels, usage, samples=1):
        self._session = session
        self.format = FORMATS[format_name][0]
        self.is_depth = format_name.startswith("depth")
        aspect = vk.VK_IMAGE_ASPECT_DEPTH_BIT if self.is_depth else vk.VK_IMAGE_ASPECT_COLOR_BIT
        extent = vk.VkExtent3D(pixels.shape[1], pixels.shape[0], 1)
        self.handle = session.create(
            "Image",
            imageType=vk.VK_IMAGE_TYPE_2D,
            format=self.format,
            extent=extent,
            mipLevels=1,
            arrayLayers=1,
            samples=samples,
            usage=usage | _TRANSFERS,
        )
        memory = session.allocate(vk.vkGetImageMemoryRequirements(session.device, self.handle))
        vk.vkBindImageMemory(session.device, self.handle, memory, 0)
        whole = vk.VkImageSubresourceRange(aspectMask=aspect, levelCount=1, layerCount=1)
        self.view = session.create(
            "ImageView",
            image=self.handle,
            viewType=vk.VK_IMAGE_VIEW_TYPE_2D,
            format=self.format,
            subresourceRange=whole,
        )
        transition = vk.VkImageMemoryBarrier(
            dstAccessMask=ANY_ACCESS, newLayout=LAYOUT, image=self.handle, subresourceRange=whole
        )
        session.barrier([transition])
        self._staging = Buffer(session, pixels)
        layers = vk.VkImageSubresourceLayers(aspectMask=aspect, layerCount=1)
        self._regions = [vk.VkBufferImageCopy(imageSubresource=layers, imageExtent=extent)]

    def upload(self):
        commands, source = self._session.commands, self._staging.handle
        vk.vkCmdCopyBufferToImage(commands, source, self.handle, LAYOUT, 1, self._regions)
        self._session.barrier()

    def download(self):
        """Record the copy that `read` needs."""
        commands, target = self._session.commands, self._staging.handle
        self._session.barrier()
        vk.vkCmdCopyImageToBuffer(commands, self.handle, LAYOUT, target, 1, self._regions)

    def read(self):
        return self._staging.read()
