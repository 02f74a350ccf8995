"""The parameters and references that several public functions share, so that each is explained once."""

import inspect
import re
import textwrap
from collections.abc import Callable
from typing import Any

_PARAMETERS = """
a : DataFrame or path
    The first file: a pandas, polars or Arrow table, or a CSV, Parquet, Excel, Stata, SPSS or SAS file.
b : DataFrame or path
    The second file.
fields : list of str, str or dict
    The columns to link on, as in ``["sex", "surname:name", "born:date"]`` or ``{"surname": "name"}``. The kinds are
    exact (the default), name, number, date, identifier, postcode, text, coordinates and measurement. ``in_a=in_b``
    gives a column two names, and ``day+month+year`` joins several.
linker : str, function or plugin, default "fs"
    A name from ``fdrbench plugins``, "module:function", a splink model, or any function of two frames that returns
    `a_row`, `b_row` and `probability` or `weight`.
linker_options : dict, optional
    The plugin's options, or the function's keyword arguments.
synthesiser : str, function or plugin, default "cart"
    What makes the synthetic decoys.
synthesiser_options : dict, optional
    The synthesiser's options.
truth : str, DataFrame or path, optional
    Labels: an id column of both files, or a table of true or reviewed pairs. They only score.
one_to_one : bool, optional
    Keep one link per record, best first. It is on for the built-in probabilistic linkers.
assignment : {"one-to-one", "many-to-one", "one-to-many", "many-to-many"}, optional
    The same by name. "many-to-one" gives each record of A one link, and a record of B any number.
person : str, optional
    The column that groups one person's rows within a file.
thresholds : float or list of float, optional
    The rows of the curve. A link counts when its score is at or above the threshold. By default they follow the scores.
max_fdr : float, optional
    The most false discovery rate to accept, as a share: 0.05 is 5%.
decoy_ratio : float, default 0.1
    Synthetic decoys per real record.
repeats : int, optional
    Linkages with fresh decoys. By default as many as the interval needs: at most 10, or 3 from 30,000 records.
seed : int, default 0
    Decoys, shuffles, tie-breaks and plugins' seeds all derive from it.
config : Configuration or path, optional
    The fields, linker, threshold and seed that `tune` chose.
time_limit : float, optional
    Seconds allowed for each call of a plugin.
workers : int, default 1
    Processes to use. The result does not depend on it.
reading : Reading, optional
    Encodings, codes for missing values, record ids, and whatever else the files leave open.
progress : bool, optional
    Show a progress bar. By default there is one on a terminal.
path : path
    A folder of results.
result : Result
    An estimate.
study : path or dict
    A TOML file, or a dictionary with its keys: `data` (tables with `a`, `b` and `fields`), and optionally `linkers`,
    `synthesisers`, `repeats`, `seed` and `threshold`.
subject : Result, path or dict
    An estimate, the folder of a saved one, or a study, which is always run afresh.
baseline : path
    The JSON file of figures to compare with.
max_bias : float, optional
    Fail if the estimate is clearly further than this from the true FDR.
min_links : int, optional
    Fail with fewer links than this.
tolerance : float, optional
    Also accept figures this share worse than the baseline.
scheduler : str, optional
    The address of a Dask scheduler to run on.
resume : bool, default False
    Reuse the last call's finished runs, even of your own code. Ask only if nothing has changed.
key : path
    The folder that says which records are decoys. Keep it from the linker.
options : dict, optional
    The plugin's options.
files : Simulation, optional
    Labelled files to try it on. By default they have given_name, surname, birth_year, sex, town and visit.
doubt : float, default 0.1
    The chance of error at which a link needs no review.
"""
_REFERENCES = {
    "{robach}": "Robach, Hof and van de Wiel (2025). False discovery estimation in record linkage. Statistics in "
    "Medicine 44, e70292. doi:10.1002/sim.70292",
    "{quezada}": "Quezada-Sánchez and others (2022). Implementation and validation of a probabilistic linkage method "
    "for population databases without identification variables. Heliyon. doi:10.1016/j.heliyon.2022.e12311",
}
_HEADING = "Parameters\n----------\n"


def documented[D: Callable[..., Any]](function: D) -> D:
    """Complete a numpydoc docstring with the shared parameters that it leaves out, in order, and its references."""
    text = inspect.cleandoc(function.__doc__ or "")
    for mark, reference in _REFERENCES.items():
        text = text.replace(mark, textwrap.fill(f".. [1] {reference}", 110, subsequent_indent="   "))
    start, *sections = re.split(r"\n\n(?=[\w ]+\n-{4,}\n)", text)
    own = sections.pop(0) if sections and sections[0].startswith(_HEADING) else ""
    entries = {
        entry[1]: entry[0] for entry in re.finditer(r"^\**(\w+) : .*(?:\n {4}.*)+", _PARAMETERS + own, re.MULTILINE)
    }
    listed = "\n".join(entries.get(name, name) for name in inspect.signature(function).parameters)
    function.__doc__ = "\n\n".join([start, _HEADING + listed, *sections])
    return function
