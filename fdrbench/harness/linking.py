"""Run a linker on the files, with or without decoys."""

from typing import Literal

import numpy as np

from fdrbench.core.arrays import Ints
from fdrbench.core.files import Files
from fdrbench.core.links import Links, Scale
from fdrbench.core.seeds import derive_seed
from fdrbench.harness.decoys import Draw
from fdrbench.harness.settings import Settings
from fdrbench.harness.views import view
from fdrbench.matching.assignment import assign
from fdrbench.plugins.failures import blame
from fdrbench.plugins.isolation import isolated_linker
from fdrbench.plugins.outputs import ScoredPairs, checked_pairs
from fdrbench.plugins.registry import make_linker, name_of

_SIDES: tuple[Literal["a", "b"], ...] = ("a", "b")


class Linking:
    """A linker bound to two files. It always meets them in the user's order, A then B."""

    def __init__(self, files: Files, settings: Settings) -> None:
        self.name = name_of(settings.linker)
        seed = derive_seed(settings.seed, "linker")
        linker = make_linker(settings.linker, files.fields, settings.linker_options, seed)
        linker = linker.reaching(settings.thresholds) if settings.thresholds else linker
        self.linker, self.values = isolated_linker(linker, self.name, settings.time_limit), linker.values
        self.settings = settings.assigning(linker.one_to_one)
        self.scale: Scale = "probability"
        self._files, self._pairwise = files, linker.pairwise
        # What a pairwise linker returned for the real files, before any assignment.
        self._real: Links | None = None

    def run(self, draw: Draw | None = None) -> Links:
        """Link the real files, or the small one with a draw's augmented file."""
        files = self._files
        a, b = view(files, self.values, draw)
        with blame("linker", self.name, files.a, files.b, *(side.records for side in files.given)):
            if draw and self._real is not None:
                side = files.orient(*_SIDES)[1]
                output = self.linker.new_pairs(a, b, side, np.flatnonzero(draw.order >= len(files.large)))
            else:
                output = self.linker(a, b)
        pairs = checked_pairs(
            output, *files.orient(len(files.small), len(draw.order if draw else files.large)), self.name
        )
        links = _unshuffled(pairs, files, draw)
        if draw is None:
            self.scale, self._real = pairs.scale, links if self._pairwise else None
        elif self._real is not None:
            links = Links.join([self._real, links])
        return _assigned(links, files, self.settings)


def as_links(pairs: ScoredPairs, files: Files, draw: Draw | None, settings: Settings) -> Links:
    """A linker's output as the statistics use it."""
    return _assigned(_unshuffled(pairs, files, draw), files, settings)


def _unshuffled(pairs: ScoredPairs, files: Files, draw: Draw | None) -> Links:
    small, large = files.orient(pairs.a_row, pairs.b_row)
    return Links(small, draw.order[large] if draw else large, pairs.score)


def _assigned(links: Links, files: Files, settings: Settings) -> Links:
    """Keep one partner for each record, or each person, as far as the settings ask."""
    if settings.assignment == "many-to-many":
        return links
    left, right = map(_people, (links.small, links.large), files.orient(*files.people), strict=True)
    single = files.orient(settings.assignment != "one-to-many", settings.assignment != "many-to-one")
    return links[assign(left, right, links.score, derive_seed(settings.seed, "ties"), single)]


def _people(rows: Ints, people: Ints | None) -> Ints:
    """Decoys come after the real records, and each is a person of its own."""
    return rows if people is None else np.where(rows < len(people), people.take(rows, mode="clip"), rows)
