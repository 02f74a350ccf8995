"""Load the user's own code, named as `module:function` or `path/to/file.py:function`."""

import sys
from importlib import import_module
from importlib.util import find_spec
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any

import pydantic

from fdrbench.core.errors import InputError


def import_object(name: str) -> Any:
    """The named object. Modules are also looked for in the current folder, as `python` itself would."""
    module, _, attribute = name.rpartition(":")
    file = Path(module).resolve() if module.endswith(".py") else None
    folder, module = (file.parent, file.stem) if file else (Path.cwd(), module)
    if str(folder) not in sys.path:
        # It goes last, so that a user's file cannot hide a library. Worker processes inherit it.
        sys.path.append(str(folder))
    package = module.partition(".")[0]
    spec = find_spec(package) if package else None
    if spec is None or (file and not file.is_file()):
        raise InputError(f"Cannot load {name!r}: {module!r} is not installed or in {folder}; check the name.")
    if file and Path(spec.origin or "").resolve() != file:
        raise InputError(f"Cannot load {name!r}: another module is already called {module!r}; rename the file.")
    loaded = import_module(module)
    try:
        return attrgetter(attribute)(loaded)
    except AttributeError:
        raise InputError(f"Cannot load {name!r}: {module!r} has no {attribute!r}; check the name.") from None


#: An option that takes an object, or its name as `module:object`.
Imported = Annotated[
    Any, pydantic.BeforeValidator(lambda given: import_object(given) if isinstance(given, str) else given)
]
