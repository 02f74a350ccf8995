"""Linkers: the built-in ones and one module per wrapped tool."""
