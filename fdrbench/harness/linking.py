"""Run a linker on the files, with or without decoys."""

from fdrbench.harness.decoys import Draw
from fdrbench.harness.settings import Settings
from fdrbench.inputs.files import Files
from fdrbench.matching.assignment import one_to_one as assign
from fdrbench.plugins.failures import blame
from fdrbench.plugins.guard import guard_linker
from fdrbench.plugins.outputs import Pairs, Scale, checked_pairs
from fdrbench.plugins.registry import make_linker, name_of
from fdrbench.seeds import derive_seed
from fdrbench.stats.links import Links


class Linking:
    """A linker bound to two files. It always meets them in the user's order, A then B."""

    def __init__(self, files: Files, settings: Settings) -> None:
        self.name = name_of(settings.linker)
        seed = derive_seed(settings.seed, "linker")
        linker = make_linker(settings.linker, files.fields, settings.linker_options, seed)
        self.linker = guard_linker(linker, self.name, settings.time_limit)
        self.one_to_one = linker.one_to_one if settings.one_to_one is None else settings.one_to_one
        self.scale: Scale = "probability"
        self._files, self._seed = files, settings.seed

    def run(self, draw: Draw | None = None) -> Links:
        """Link the real files, or the small one with a draw's augmented file."""
        files = self._files
        # Copies, so that a linker which edits its inputs cannot affect the next run.
        a, b = files.orient(files.small.copy(), draw.augment(files.large) if draw else files.large.copy())
        with blame("linker", self.name, files.a, files.b):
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
    return links[assign(links.small, links.large, links.score, derive_seed(seed, "ties"))] if one_to_one else links
