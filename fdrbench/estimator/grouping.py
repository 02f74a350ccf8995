"""Find the records of one person within a file, where the user has no key.

Two records of one person differ much as a match across the files does, so the reference model is the start.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from fdrbench.core.arrays import Bools, Floats, Ints, first_rows, kernel
from fdrbench.estimator.dependence import Dependence
from fdrbench.estimator.frequencies import stranger_frequencies
from fdrbench.estimator.people import People
from fdrbench.estimator.relatives import could_be_relatives, personal_fields
from fdrbench.matching.comparer import Agreements, Comparer
from fdrbench.matching.counts import level_totals
from fdrbench.matching.levels import EQUAL
from fdrbench.matching.model import PRIOR_MATCHES, Model, likelihood_ratios, maximise

# A round leaves fewer, more typical records, whose values' frequencies are nearer those among people.
_MOST_ROUNDS, _WORTH_ANOTHER = 4, 0.02
# Records within a file may be dirtier than its best matches, so EM refits m. The matches' m keeps this weight against
# the pairs found, which stops households from becoming the matching class.
_EM_ROUNDS, _WEIGHT_OF_MATCHES = 10, 0.5


def group(records: pd.DataFrame, like: Comparer, model: Model, identifying: bool) -> People:
    """The likeliest people. `like` says how to compare the fields. Unless those identify a person, m is kept."""
    people = People.of(records)
    for _ in range(_MOST_ROUNDS):
        before, (person, doubt) = len(people), _merged(people, like, model, identifying)
        doubt = 1 - (1 - people.doubt) * (1 - doubt[people.of_record])
        people = People(records, person[people.of_record], "fields", doubt)
        if len(people) > (1 - _WORTH_ANOTHER) * before:
            break
    return people


def _merged(units: People, like: Comparer, model: Model, refit: bool) -> tuple[Ints, Floats]:
    """Each unit's person, and its doubt. A unit joins a better-connected one if they are more likely one than two."""
    rows = like.rows_of(units.typical)
    first = first_rows(rows.of_record, len(rows))
    comparer = Comparer(units.typical.iloc[first].reset_index(drop=True), like.fields, like.clean, like.parents)
    confirmed = units.confirmed[first] if units.repeated else np.zeros(rows.codes.shape, bool)
    pairs, same = _same_person(comparer, model, rows.counts, confirmed, refit)
    left, right, identical = pairs.small_row.astype(np.int64), pairs.large_row, np.zeros(len(rows))
    identical[left[left == right]] = same[left == right]
    likely = np.flatnonzero((same > 0.5) & (left != right) & (identical[left] > 0.5) & (identical[right] > 0.5))
    weight = rows.counts + np.bincount(left[likely], same[likely] * rows.counts[right[likely]], len(rows))
    likely = likely[np.lexsort((left[likely], -weight[left[likely]]))]
    head, sure = _stars(left[likely], right[likely], same[likely], len(rows))

    # If a merge is wrong, either part may be the person who is linked, in proportion to its size.
    share = rows.counts / np.bincount(head, rows.counts)[head]
    wrong = (1 - sure) * share
    doubt = (1 - sure) * (1 - share) + np.bincount(head, wrong)[head] - wrong
    doubt += (1 - identical) * (1 - 1 / rows.counts)
    merged = identical[rows.of_record] > 0.5
    person = np.where(merged, head[rows.of_record], len(rows) + np.arange(len(units)))
    return pd.factorize(person)[0], np.minimum(doubt, 1)[rows.of_record] * merged


def _same_person(
    comparer: Comparer, model: Model, counts: Ints, confirmed: Bools, refit: bool
) -> tuple[Agreements, Floats]:
    """Candidate pairs of distinct rows, which stand for `counts` units, and each one's chance of being one person."""
    pairs = comparer.compare(comparer.small)
    frequencies = stranger_frequencies(pairs)
    possible = ~could_be_relatives(pairs, personal_fields(comparer.small, comparer.fields))
    prior = possible / (Dependence(comparer, pairs, frequencies).lifts(pairs) * counts.sum())
    # A value that several records confirm is seldom an error, so a difference between two such counts double.
    contradicted = confirmed[pairs.small_row] & confirmed[pairs.large_row] & (pairs.levels > EQUAL)
    prior *= np.exp(contradicted @ np.log(1 - model.m[:, EQUAL]))
    copies = counts[pairs.small_row] * (counts[pairs.large_row] - (pairs.small_row == pairs.large_row))
    (pattern, patterns), totals, start, others = pairs.patterns, level_totals(pairs), model.m, 1.0
    for _ in range(_EM_ROUNDS):
        same = 1 - 1 / (1 + others * prior * likelihood_ratios(pairs, model, frequencies))
        expected = np.bincount(pattern, same * copies).astype(np.float64)
        others = expected.sum() / counts.sum()
        m, _ = maximise(patterns, expected, totals, start * (PRIOR_MATCHES + _WEIGHT_OF_MATCHES * expected.sum()))
        model = replace(model, m=m) if refit else model
    return pairs, same


@kernel
def _stars(left: Ints, right: Ints, same: Floats, rows: int) -> tuple[Ints, Floats]:
    """Each row's head, and its chance of belonging to it. No row joins a follower, so likenesses form no chains."""
    head, sure, leads = np.arange(rows), np.ones(rows), np.zeros(rows, np.bool_)
    for pair in range(len(left)):
        i, j = left[pair], right[pair]
        if head[i] == i and not leads[j] and (head[j] == j or same[pair] > sure[j]):
            head[j], sure[j], leads[i] = i, same[pair], True
    return head, sure
