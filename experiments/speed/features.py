"""Every feature on one pair of files, through the API and the command line."""

import json

import numpy as np
import pandas as pd
from timing import measure, measure_command

import fdrbench
from fdrbench.harness.decoys import DecoySource
from fdrbench.harness.settings import Settings
from fdrbench.inputs.load import load_files

# Every shape can meet this, so `tune` always goes on to confirm its choice.
TARGET = 0.99
STUDY = """
store = false

[[data]]
name = "files"
a = "a.csv"
b = "b.csv"
fields = {fields}

[[linkers]]
name = "fs"
grid = {{ term_frequencies = [true, false] }}
"""


def write(shape, rows, folder):
    """Write a shape's files and a study of them, and return its fields."""
    a, b, fields = shape(rows)
    folder.mkdir()
    a.assign(x=np.arange(len(a)) % 7).to_csv(folder / "a.csv", index=False)
    b.assign(y=np.arange(len(b)) % 5).to_csv(folder / "b.csv", index=False)
    (folder / "study.toml").write_text(STUDY.format(fields=json.dumps(fields)))
    return fields


def commands(folder, fields, names):
    """Time these commands, each in a new process."""
    pair = [folder / "a.csv", folder / "b.csv"]
    files = [*pair, "--fields", ",".join(fields)]
    arguments = {
        "profile": files,
        "link": [*files, "--out", folder / "link"],
        "estimate": [*files, "--out", folder / "estimate"],
        "evaluate": [*files, "--pairs", folder / "link/links.csv", "--out", folder / "evaluate"],
        "audit": [folder / "estimate", *pair, "--out", folder / "audit"],
        "report": [folder / "estimate"],
        "analyse": [folder / "estimate", *pair, "--model", "y ~ x", "--out", folder / "analyse"],
        "compare": [folder / "study.toml", "--out", folder / "compare"],
        "tune": [folder / "study.toml", "--max-fdr", TARGET, "--out", folder / "tune"],
    }
    for name in names or arguments:
        yield f"fdrbench {name}", measure_command("-m", "fdrbench", name, *arguments[name])


def functions(folder, fields):
    """Time each feature in this process, with a peer where there is one."""
    paths = folder / "a.csv", folder / "b.csv"
    yield "read and check", (read := measure(load_files, *paths, fields))
    yield "  pandas.read_csv", measure(lambda: [pd.read_csv(path) for path in paths])
    files = read.value[0]
    for linker in ("fs", "bipartite", "exact", "splink"):
        yield "  " * (linker == "splink") + linker, measure(fdrbench.link, files.a, files.b, fields, linker)
    for name in ("cart", "marginal", "arf"):
        source = DecoySource(files, Settings(synthesiser=name))
        yield f"{name}, ten draws", measure(list, map(source.draw, range(10)))
    yield "estimate", (result := measure(fdrbench.estimate, files.a, files.b, fields))
    yield "evaluate", measure(fdrbench.evaluate, files.a, files.b, fields, result.value.links)
    yield "audit sample", (sample := measure(result.value.audit_sample, 300))
    yield "with audit", measure(result.value.with_audit, sample.value.assign(decision="match"))
    yield "save, with the report", measure(result.value.save, folder / "saved")
    yield "analyse and regress", measure(lambda: fdrbench.analyse(result.value, *paths).regress("y ~ x"))
    yield "compare two settings", measure(fdrbench.compare, folder / "study.toml")
    yield "tune two settings", measure(fdrbench.tune, folder / "study.toml", TARGET)
