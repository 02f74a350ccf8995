"""Worked examples of studies, and the measurements of how well they do their jobs."""
