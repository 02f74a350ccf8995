"""Results: their tables, figures, report and saved form."""
