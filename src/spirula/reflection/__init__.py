"""From SPIR-V to a description of its interface, and from values to the bytes of its buffers."""
