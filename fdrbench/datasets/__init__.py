"""Labelled files to try linkers on."""
