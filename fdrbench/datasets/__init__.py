"""Labelled files to try linkers on: `catalogue` lists the real ones, and `load` gets one."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
