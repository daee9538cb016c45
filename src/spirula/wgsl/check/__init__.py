"""The one walk over the tree, which checks it and builds IR."""
