"""Places, as latitude and longitude in degrees."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from fdrbench.core.arrays import Array, Bools
from fdrbench.inputs.texts import MOST_UNREADABLE, Texts

_DEGREES = r"[-+]?\d*(?:[.,]\d+)?(?:e-\d+)?"
_PLACE = rf"^[(\[]?(?P<north>{_DEGREES})[,; ]+(?P<east>{_DEGREES})[)\]]?$"


def as_places(texts: Texts) -> tuple[Array, Bools]:
    """Each text's place as "52.44198 -1.52115", which is right to a metre, and which texts are no places."""
    found = pc.extract_regex(texts.keys, _PLACE)
    north, east = (
        pd.to_numeric(pc.replace_substring(found.field(part), ",", ".").to_pandas(), errors="coerce").to_numpy(float)
        for part in ("north", "east")
    )
    readable = (np.abs(north) <= 90) & (np.abs(east) <= 180)
    unreadable = ~readable & (texts.known.counts > 0)
    if texts.share(unreadable) > MOST_UNREADABLE:
        fix = "give latitude and then longitude in degrees, as in lat+lon:coordinates, and a grid's axes as ':number'"
        texts.refuse(unreadable, "that cannot be read as places", fix)
    places = np.full(len(readable), None)
    places[readable] = [f"{y:z.5f} {x:z.5f}" for y, x in zip(north[readable], east[readable], strict=True)]
    return places, unreadable
