"""The statistics, as pure functions on arrays."""
