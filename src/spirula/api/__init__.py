"""The pipeline, and the functions and results that users see."""
