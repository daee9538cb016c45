"""The command lines of glslang, glslc, DXC and Tint: tables that turn flags into options."""
