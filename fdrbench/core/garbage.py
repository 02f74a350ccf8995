"""The garbage collector, in the processes that fdrbench itself starts."""

import atexit
import gc


def collect_less() -> None:
    """Searching the libraries' own objects for garbage, as they load and again at exit, is a fifth of a short run."""
    gc.set_threshold(5000, 10, 100)
    atexit.register(gc.freeze)
