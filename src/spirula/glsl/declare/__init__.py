"""Checks declarations, and makes their types, variables and functions."""
