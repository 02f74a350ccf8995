"""Draw decoys, run the linker, and turn what it returned into a result."""
