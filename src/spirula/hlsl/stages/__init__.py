"""Entry points: their wrappers, and the variables of their interfaces."""
