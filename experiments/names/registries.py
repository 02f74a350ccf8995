"""Simulated files of the shape of the paper's validation group."""

import fdrbench

DISCHARGES, DEATHS = 1_700_000, 442_000


def registries(share, seed=0):
    """Discharges and deaths at a share of the paper's size."""
    return fdrbench.simulate("mexico", size_a=round(DISCHARGES * share), size_b=round(DEATHS * share), seed=seed)
