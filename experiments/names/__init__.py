"""Benchmarks of the Mexican registry method, on simulated files."""
