"""Decoy synthesisers, one per module."""
