"""Clerical sheets, and cut-offs chosen from labels."""
