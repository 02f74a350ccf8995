"""The default estimate: from decoy links to false links, with an interval and diagnostics."""
