"""From HLSL text to its untyped tree."""
