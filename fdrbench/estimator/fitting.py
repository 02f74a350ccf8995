"""Fit the estimator to two files and their links."""

import numpy as np

from fdrbench.core.files import Files
from fdrbench.core.links import Links
from fdrbench.estimator.false_links import Estimator
from fdrbench.estimator.grouping import group
from fdrbench.estimator.kinds import cleaning, graded_fields
from fdrbench.estimator.people import People, between_people
from fdrbench.estimator.reference import Reference
from fdrbench.estimator.screening import screen
from fdrbench.matching.comparer import Comparer
from fdrbench.matching.levels import Cleaner


def fit_estimator(files: Files, base: Links, rules: Cleaner, comparer: Comparer | None = None) -> Estimator:
    """`base` is best first, and `comparer` offers finished comparisons. A file that repeats people is grouped."""
    files = files.known
    fields, clean = graded_fields(files, base), cleaning(files, base, rules)
    small, large = map(People.of, (files.small, files.large), files.orient(*files.people), strict=True)
    if comparer and not comparer.serves(small.typical, fields, clean):
        comparer.make_room()
        comparer = None
    comparer = comparer or Comparer(small.typical, fields, clean)
    estimator = _fitted(comparer, base, (small, large))
    signs, ungrouped = estimator.posterior.duplicates, np.array([each.basis == "records" for each in (small, large)])
    if not any(spare := ungrouped & (signs.clear | signs.suspected)):
        return estimator
    small, large = (
        group(people.records, comparer, estimator.reference.model, estimator.identifying) if repeated else people
        for people, repeated in zip((small, large), spare, strict=True)
    )
    comparer = Comparer(small.typical, fields, clean) if spare[0] else comparer
    grouped = _fitted(comparer, base, (small, large))
    if any(ungrouped & signs.clear):
        return grouped
    # Taking a cluster of strangers for one person gives far too low an estimate, so it only sets the lower bound.
    estimator.allow_for(grouped)
    return estimator


def _fitted(comparer: Comparer, base: Links, people: tuple[People, People]) -> Estimator:
    links, of_link = screen(base, found := comparer.compare(people[1].typical), people)
    comparer.make_room()
    reference = Reference(comparer, people[1].typical, found, between_people(links, *people)[0])
    # The reference has kept the few candidates that matter, and the calibration needs the room.
    del found
    return Estimator(reference, base, people, links, of_link)
