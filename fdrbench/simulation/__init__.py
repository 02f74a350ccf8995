"""Labelled pairs of files, generated offline."""
