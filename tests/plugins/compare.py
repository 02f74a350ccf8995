import numpy as np


def assert_same_pairs(links, expected, tolerance=1e-9):
    """Two tables, of rows in A, rows in B and scores, hold the same pairs with the same scores."""
    ours, theirs = (np.array(sorted(table.to_numpy(float).tolist())) for table in (links, expected))
    assert len(ours) > 0
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=tolerance)
