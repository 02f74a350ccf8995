"""fs beside splink, in one run. Times in this process leave out imports, and commands include them."""

import os
from functools import partial
from unittest.mock import patch

from fdrbench_adapters.splink_settings import train
from real_data import SHIW_FIELDS, febrl, path, shiw
from timing import measure, measure_command

import fdrbench

FEBRL_FIELDS = "given_name:name,surname:name,date_of_birth,suburb:name,postcode,state"
#: The published recipe links once without decoys, and ten times with them.
PUBLISHED_LINKAGES = 11


def f1(links, a, b):
    kept = links[links["probability"] >= 0.5]
    true = (a["id"].to_numpy()[kept["a_row"]] == b["id"].to_numpy()[kept["b_row"]]).sum()
    return 2 * true / (len(kept) + a["id"].isin(b["id"]).sum())


def on_shiw(folder):
    a, b = shiw()
    ours = measure(fdrbench.link, a, b, SHIW_FIELDS, runs=7)
    splink = measure(fdrbench.link, a, b, SHIW_FIELDS, "splink", linker_options={"blocking": "ANASCI"}, runs=3)
    print(f"SHIW, one linkage: fs {ours}, splink {splink}: {splink.wall / ours.wall:.1f} times")
    print(f"SHIW, one linkage: bipartite {measure(fdrbench.link, a, b, SHIW_FIELDS, 'bipartite', runs=3)}")
    files = [path("shiw2020.csv"), path("shiw2016.csv"), "--fields", ",".join(SHIW_FIELDS), "--truth", "ID"]
    whole = measure_command("-m", "fdrbench", "estimate", *files, "--out", folder / "shiw", runs=3)
    print(f"SHIW, the command: {whole}: {PUBLISHED_LINKAGES * splink.wall / whole.wall:.1f} times 11 splink linkages")


def on_febrl(folder):
    a, b = febrl()
    ours, splink = (measure(fdrbench.link, a, b, FEBRL_FIELDS, name, True, runs=3) for name in ("fs", "splink"))
    print(f"FEBRL4: fs {ours}, F1 {f1(ours.value, a, b):.4f}; splink {splink}, F1 {f1(splink.value, a, b):.4f}")


def on_names(folder, rows=100_000, runs=3):
    files = fdrbench.simulate("names", size_a=rows, size_b=rows, seed=7)
    arguments = files.a, files.b, files.fields
    splink = measure(fdrbench.link, *arguments, "splink", one_to_one=True, runs=runs)
    ours = measure(fdrbench.estimate, *arguments, runs=runs)
    scores = [f1(links, files.a, files.b) for links in (ours.value.links, splink.value)]
    print(
        f"{rows:,} names: a whole estimate {ours}, {1 + ours.value.summary['settings']['repeats']} linkages, "
        f"F1 {scores[0]:.4f}; one splink linkage {splink}, F1 {scores[1]:.4f}: {ours.wall / splink.wall:.2f} of it"
    )


def on_trained_splink(folder):
    files, trained = fdrbench.simulate("names", size_a=100_000, size_b=100_000, seed=7), {}

    def keep(linker):
        train(linker, linker.misc.save_model_to_json(), seed=0)
        trained["predict"] = measure(lambda: linker.inference.predict(0.01).as_pandas_dataframe())
        trained["model"] = linker.misc.save_model_to_json()

    for blocking in ("surname+birth_year,given_name+birth_year+town", "surname,given_name+birth_year"):
        options = {"train": keep, "blocking": blocking}
        fdrbench.link(files.a, files.b, files.fields, "splink", linker_options=options)
        options = {"settings": trained["model"]}
        whole = measure(fdrbench.estimate, files.a, files.b, files.fields, "splink", linker_options=options)
        predict = trained["predict"]
        print(f"Trained splink on {blocking}: predict {predict}, estimate {whole}: {whole.wall / predict.wall:.1f}")


def on_mexico(folder):
    files = fdrbench.simulate("mexico", size_a=425_000, size_b=110_000, seed=7)
    arguments, options = (files.a, files.b, files.fields), {"preset": "mexico"}
    link, whole = (measure(job, *arguments, linker_options=options) for job in (fdrbench.link, fdrbench.estimate))
    print(f"The Mexican preset, at a quarter: linkage {link}, estimate {whole}: {whole.wall / link.wall:.1f}")


def start_up(folder):
    with patch.dict(os.environ, NUMBA_CACHE_DIR=str(folder / "nothing compiled")):
        print(f"The first fdrbench demo: {measure_command('-m', 'fdrbench', 'demo')}")
    for arguments in (["--help"], ["demo"]):
        print(f"fdrbench {arguments[0]}: {measure_command('-m', 'fdrbench', *arguments, runs=3)}")


PARTS = {
    "shiw": on_shiw,
    "febrl": on_febrl,
    "trained": on_trained_splink,
    "mexico": on_mexico,
    "names": on_names,
    "million": partial(on_names, rows=1_000_000, runs=1),
    "start": start_up,
}
