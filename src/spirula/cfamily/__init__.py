"""What GLSL and HLSL share: preprocessor, tree, parser base and statement lowering."""
