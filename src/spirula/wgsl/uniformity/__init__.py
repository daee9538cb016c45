"""Proves that barriers, derivatives and subgroup operations run in uniform control flow."""
