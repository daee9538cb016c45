"""Turns the IR into SPIR-V words. Start at `module.write_module`."""
