"""Labelled files that the catalogue lacks, from the folders that FDRBENCH_DATA and FDRBENCH_MORE_DATA name."""

import os
from pathlib import Path

import numpy as np
import pandas as pd

SHIW_FIELDS = ["ANASCI", "SESSO", "STUDIO", "STACIV", "IREG"]
SHIW_AREAS = {"north": 1, "centre": 2, "south": 3}


def path(name):
    return Path(os.environ["FDRBENCH_DATA"]) / name


def shiw(**where):
    """The Bank of Italy's 2020 and 2016 surveys, or their rows with the given values. `ID` is the truth."""
    files = [pd.read_csv(path(f"shiw{year}.csv")) for year in (2020, 2016)]
    for column, value in where.items():
        files = [file[file[column] == value].reset_index(drop=True) for file in files]
    return files


def febrl(overlap=1.0, seed=0):
    """Peter Christen's FEBRL set 4, shuffled and cut so that a share `overlap` of A is in B. `id` is the truth."""
    rng = np.random.default_rng(seed)
    people = rng.permutation(5000)
    size = round(5000 / (2 - overlap))
    files = []
    for side, kept in (("a", people[:size]), ("b", people[5000 - size :])):
        file = pd.read_csv(path(f"febrl4{side}.csv"), dtype=str, skipinitialspace=True)
        file["id"] = file.pop("rec_id").str.extract(r"(\d+)", expand=False).astype(int)
        files.append(file[file["id"].isin(kept)].sample(frac=1, random_state=rng).reset_index(drop=True))
    return files


def pseudopeople():
    """Generated censuses of households, ten years apart. `docs/accuracy.md` says how to make them."""
    folder = Path(os.environ["FDRBENCH_MORE_DATA"]) / "pseudopeople"
    files = [pd.read_csv(folder / f"census_{year}.csv", dtype=str) for year in (2020, 2030)]
    return [
        file.rename(columns={"simulant_id": "id"}).drop_duplicates("id").assign(year=file["date_of_birth"].str[-4:])
        for file in files
    ]


def thinned(a, b, kept, seed=0):
    """Both files, shuffled. A share `kept` of the shared people stay so, and each of the rest leaves one file."""
    rng = np.random.default_rng(seed)
    shared = rng.permutation(np.intersect1d(a["id"], b["id"]))
    leaving = np.array_split(shared[round(kept * len(shared)) :], 2)
    return [
        file[~file["id"].isin(gone)].sample(frac=1, random_state=rng).reset_index(drop=True)
        for file, gone in zip((a, b), leaving, strict=True)
    ]
