"""Timings of every feature, and of fs beside splink."""
