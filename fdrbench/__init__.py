"""Estimate how many of a record linkage's links are false, without labels, for any linker.

Start with `estimate`. `evaluate` takes a finished table of pairs, and `compare`, `tune` and `check` run studies.
"""

import lazy_loader

# The stub lists the names. They load on first use, so that `fdrbench --help` does not wait for numpy and pandas.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__version__ = "0.4.0"
