"""The WGSL front end: `syntax` reads a module, and the rest checks it while building IR."""
