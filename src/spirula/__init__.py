"""Spirula compiles GLSL, HLSL and WGSL to SPIR-V for Vulkan."""
