"""The Mexican registry method and Spanish cleaning, with the steps of clerical review that the method uses."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
