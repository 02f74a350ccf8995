"""The trigram join beside library routes to the same pairs, at a tenth of the paper's size.

python -m names.trigram_join    (from experiments/)

The libraries get the trigrams ready made, and are timed on a slice of the discharges and scaled up, since
their work grows in step with it. Ours is timed on all of them, from the names.
"""

import duckdb
import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from timing import measure

from fdrbench.core.arrays import in_threads
from fdrbench.inputs.load import load_files
from fdrbench.matching.comparer import Comparer
from fdrbench.matching.grams import Grams
from fdrbench.matching.rules import TRIGRAM_CUTOFF
from fdrbench.matching.trigrams import trigram_join
from fdrbench.matching.vocabulary import full_names
from fdrbench.names.spanish import clean_spanish
from names.registries import registries

SLICES = 20
ROWS_AT_ONCE = 100

# The usual filter: a passing name holds one of the shorter name's rarest trigrams. A plain join is slower still.
PREFIX_JOIN = """
    with ranked as (
        select *, row_number() over (partition by name order by frequency, token) as rarity from grams
    ), lists as (
        select name, list(token) as tokens, any_value(needed) as needed from grams group by name
    ), candidates as (
        select distinct least(s.name, l.name) as one, greatest(s.name, l.name) as other
        from ranked s join grams l on s.token = l.token and (s.name < $left) = (l.name >= $left)
        where s.rarity <= s.size - s.needed + 1 and s.size <= l.size
    )
    select one, other from candidates join lists a on a.name = one join lists b on b.name = other
    where len(list_intersect(a.tokens, b.tokens)) >= least(a.needed, b.needed)
"""


def sparse_product(grams, needed, left):
    table = csr_array((np.ones(len(grams.tokens), np.uint8), grams.tokens, grams.starts.astype(np.int32)))
    deaths = table[left:].T.tocsr()

    def chunk(task):
        rows = np.arange(task * ROWS_AT_ONCE, min((task + 1) * ROWS_AT_ONCE, left))
        shared = (table[rows] @ deaths).toarray()
        i, j = np.nonzero(shared >= np.maximum(np.minimum(needed[rows, None], needed[left:]), 1))
        return list(zip(rows[i], j + left, strict=True))

    return [pair for pairs in in_threads(chunk, -(-left // ROWS_AT_ONCE)) for pair in pairs]


def duckdb_join(grams, needed, left):
    name = np.repeat(np.arange(len(needed), dtype=np.int32), grams.sizes)
    columns = {"token": grams.tokens, "size": grams.sizes[name], "needed": needed[name].astype(int)}
    table = pd.DataFrame({"name": name, **columns, "frequency": np.bincount(grams.tokens)[grams.tokens]})
    with duckdb.connect() as connection:
        connection.from_df(table).create("grams")
        return connection.execute(PREFIX_JOIN, {"left": left}).fetchall()


def cleaned_names():
    simulated = registries(0.1)
    files, _ = load_files(simulated.a, simulated.b, simulated.fields)
    comparer = Comparer(files.a, files.fields, clean_spanish)
    return [full_names(comparer.vocabularies, rows.codes)[1] for rows in (comparer.rows, comparer.rows_of(files.b))]


if __name__ == "__main__":
    discharges, deaths = cleaned_names()
    some = discharges[::SLICES]
    i, j = trigram_join(some, deaths, TRIGRAM_CUTOFF)
    ours = measure(trigram_join, discharges, deaths, TRIGRAM_CUTOFF, runs=3)
    print(f"{len(discharges):,} x {len(deaths):,} distinct names, {len(ours.value[0]):,} pairs\nfdrbench: {ours}")
    grams = Grams.of(np.append(some, deaths), 3)
    needed = np.ceil(TRIGRAM_CUTOFF * grams.sizes - 1e-9).astype(np.uint8)
    for label, route in (
        ("sparse matrix product", sparse_product),
        ("DuckDB, prefix filter", duckdb_join),
    ):
        timing = measure(route, grams, needed, len(some))
        assert set(timing.value) == set(zip(i, j + len(some), strict=True)), f"{label} found other pairs"
        wall, cpu = SLICES * timing.wall, SLICES * timing.cpu
        print(
            f"{label}: {wall:.3g} s ({cpu:.3g} s CPU), {wall / ours.wall:.0f} times ours ({cpu / ours.cpu:.0f} in CPU)"
        )
