"""The GLSL front end."""
