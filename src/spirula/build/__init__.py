"""Whole projects: their permutations, the engine that compiles them, and the cache."""
