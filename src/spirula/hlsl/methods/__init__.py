"""The methods of textures, buffers, streams and ray queries."""
