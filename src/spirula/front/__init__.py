"""What the three front ends share: scopes, places, overloads, textures and interfaces."""
