"""What follows a linkage: the linked table, its balance, and regressions corrected for false links."""
