"""Many estimates at once: compare, tune and check."""
