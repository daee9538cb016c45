"""What GLSL declares itself: types, variables, constants and functions."""
