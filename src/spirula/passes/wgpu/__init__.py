"""Rewrites a module for wgpu, which takes only the SPIR-V that it could have had as WGSL."""
