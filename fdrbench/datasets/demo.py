"""The files behind `fdrbench demo`."""

from fdrbench.datasets.simulation import Simulation, simulate


def demo_files(seed: int = 0) -> Simulation:
    """Two registers with names common enough, and errors frequent enough, to give some false links."""
    return simulate("names", size_a=8000, size_b=10_000, overlap=0.5, power=0.1, errors=0.06, seed=seed)
