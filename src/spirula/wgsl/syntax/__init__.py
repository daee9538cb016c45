"""Text to a tree whose local names are resolved and whose declarations are in order."""
