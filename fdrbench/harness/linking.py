"""Run a linker on the files, with or without decoys."""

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
        self._files = files

    def run(self, draw: Draw | None = None) -> Links:
        """Link the real files, or the small one with a draw's augmented file."""
        files = self._files
        a, b = view(files, self.values, draw)
        with blame("linker", self.name, files.a, files.b, *(side.records for side in files.given)):
            output = self.linker(a, b)
        pairs = checked_pairs(
            output, *files.orient(len(files.small), len(draw.order if draw else files.large)), self.name
        )
        if draw is None:
            self.scale = pairs.scale
        return as_links(pairs, files, draw, self.settings)


def as_links(pairs: ScoredPairs, files: Files, draw: Draw | None, settings: Settings) -> Links:
    """Undo the shuffle, and keep one partner for each record, or each person, as far as the settings ask."""
    small, large = files.orient(pairs.a_row, pairs.b_row)
    links = Links(small, draw.order[large] if draw else large, pairs.score)
    if settings.assignment == "many-to-many":
        return links
    left, right = map(_people, (links.small, links.large), files.orient(*files.people))
    single = files.orient(settings.assignment != "one-to-many", settings.assignment != "many-to-one")
    return links[assign(left, right, links.score, derive_seed(settings.seed, "ties"), single)]


def _people(rows: Ints, people: Ints | None) -> Ints:
    """Decoys come after the real records, and each is a person of its own."""
    return rows if people is None else np.where(rows < len(people), people.take(rows, mode="clip"), rows)
