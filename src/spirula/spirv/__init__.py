"""SPIR-V itself: the writer, the reader and the disassembler."""
