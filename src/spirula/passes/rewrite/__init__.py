"""The engine behind both legalization and optimization: see `rounds`."""
