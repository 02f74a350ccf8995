"""Run a linker on the files, with or without decoys."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from fdrbench.harness.decoys import Draw
from fdrbench.inputs.files import Files
from fdrbench.matching.assignment import one_to_one as assign
from fdrbench.plugins.outputs import Pairs, Scale, checked_pairs
from fdrbench.plugins.registry import LinkerLike, blame, make_linker, name_of
from fdrbench.seeds import derive_seed
from fdrbench.stats.links import Links


class Linking:
    """A linker bound to two files. It always meets them in the user's order, A then B."""

    def __init__(
        self,
        files: Files,
        linker: LinkerLike,
        options: Mapping[str, Any] | None,
        one_to_one: bool | None,
        seed: int,
    ) -> None:
        self.name = name_of(linker)
        self.linker = make_linker(linker, files.fields, options, derive_seed(seed, "linker"))
        self.one_to_one = self.linker.one_to_one if one_to_one is None else one_to_one
        self.scale: Scale = "probability"
        self._files, self._seed = files, seed

    def run(self, draw: Draw | None = None) -> Links:
        """Link the real files, or the small one with a draw's augmented file."""
        files = self._files
        # Copies, so that a linker which edits its inputs cannot affect the next run.
        a, b = files.orient(files.small.copy(), draw.augment(files.large) if draw else files.large.copy())
        with blame("linker", self.name):
            output = self.linker(a, b)
        pairs = checked_pairs(
            output, *files.orient(len(files.small), len(draw.order if draw else files.large)), self.name
        )
        if draw is None:
            self.scale = pairs.scale
        return as_links(pairs, files, draw, self.one_to_one, self._seed)


def as_links(pairs: Pairs, files: Files, draw: Draw | None, one_to_one: bool, seed: int) -> Links:
    """Undo the shuffle, and keep one link per record if asked."""
    small, large = files.orient(pairs.a_row, pairs.b_row)
    links = Links(small, draw.order[large] if draw else large, pairs.score)
    return (
        links[assign(links.small, links.large, links.score, derive_seed(seed, "ties"))]
        if one_to_one
        else links
    )


def links_table(links: Links, files: Files, scale: Scale) -> pd.DataFrame:
    """Links in the user's terms, in the order given."""
    a_row, b_row = files.orient(links.small, links.large)
    return pd.DataFrame({"a_row": a_row, "b_row": b_row, scale: links.score})
