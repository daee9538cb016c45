"""The intrinsic functions: one table, and the expanders of its rows."""
