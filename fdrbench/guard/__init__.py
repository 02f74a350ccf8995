"""Hold a pipeline's linkage to a baseline or to limits."""
