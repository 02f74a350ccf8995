"""Missed and false links of the paper's preset, the default linker and splink, on the same simulated files.

python -m names.quality 0.1    (from experiments/; the argument is a share of the paper's size)

The labels are complete. splink gets names cleaned by the Spanish rules, and the default linker gets them raw.
splink is also run without the state, which it would count on top of an equal municipality.
"""

import sys

import numpy as np
from timing import measure

import fdrbench
from fdrbench.inputs.load import load_files
from fdrbench.names import clean
from fdrbench.review.labels import accuracy_curve
from names.registries import registries
from names.scale import PAPER_CUTOFF

if __name__ == "__main__":
    simulated = registries(float(sys.argv[1]))
    files, truth = load_files(simulated.a, simulated.b, simulated.fields, "id")

    def curve_of(label, a, b, fields=files.fields, **options):
        timing = measure(fdrbench.link, a, b, fields, **options)
        print(f"{label}: {timing}")
        scores = timing.value.iloc[:, -1]
        return accuracy_curve(timing.value, scores, truth, len(truth), np.unique(scores))

    def show(where, rows):
        print(f"  {where}: sensitivity {rows['sensitivity'].iloc[0]:.2%}, PPV {rows['ppv'].iloc[0]:.2%}", flush=True)

    preset = curve_of("preset", files.a, files.b, linker_options={"preset": "mexico", "min_probability": 0})
    show("every blocked pair", preset)
    published = preset[preset["cutoff"] >= PAPER_CUTOFF]
    show(f"at weight {PAPER_CUTOFF}", published)
    names = [field for field in files.fields if field.kind == "name"]
    cleaned = [clean(file, names).records for file in (files.a, files.b)]
    unnested = [field for field in files.fields if field.name != "state"]
    for label, linker, arguments in (
        ("default", "fs", (files.a, files.b)),
        ("splink", "splink", cleaned),
        ("splink without the state", "splink", (*cleaned, unnested)),
    ):
        curve = curve_of(label, *arguments, linker=linker, one_to_one=True)
        show("at probability 0.5", curve[curve["cutoff"] >= 0.5])
        show("at the preset's PPV", curve[curve["ppv"] >= published["ppv"].iloc[0]])
