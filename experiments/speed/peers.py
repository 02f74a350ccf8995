"""fs beside splink, in one run. Times in this process leave out imports, and commands include them."""

from functools import partial

from real_data import SHIW_FIELDS, febrl, path, shiw
from timing import measure, measure_command

import fdrbench

FEBRL_FIELDS = "given_name:name,surname:name,date_of_birth,suburb:name,postcode,state"
REPEATS = 10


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
    print(f"SHIW, the command: {whole}: {(1 + REPEATS) * splink.wall / whole.wall:.1f} times 11 splink linkages")


def on_febrl(folder):
    a, b = febrl()
    ours, splink = (measure(fdrbench.link, a, b, FEBRL_FIELDS, name, True, runs=3) for name in ("fs", "splink"))
    print(f"FEBRL4: fs {ours}, F1 {f1(ours.value, a, b):.4f}; splink {splink}, F1 {f1(splink.value, a, b):.4f}")


def on_names(folder, rows=100_000):
    files = fdrbench.simulate("names", size_a=rows, size_b=rows, seed=7)
    arguments = files.a, files.b, files.fields
    ours, splink = (measure(fdrbench.estimate, *arguments, name, one_to_one=True) for name in ("fs", "splink"))
    scores = [f1(timing.value.links, files.a, files.b) for timing in (ours, splink)]
    print(
        f"{rows:,} names, the estimate: fs {ours}, F1 {scores[0]:.4f}; splink {splink}, F1 {scores[1]:.4f}: "
        f"{splink.wall / ours.wall:.1f} times"
    )


def on_repeats(folder):
    files = fdrbench.simulate("names", size_a=100_000, size_b=100_000, seed=7)
    arguments = files.a, files.b, files.fields
    link = measure(fdrbench.link, *arguments, runs=3)
    once, all_ten = (measure(fdrbench.estimate, *arguments, repeats=n, runs=3) for n in (1, REPEATS))
    repeats = (all_ten.wall - once.wall) * REPEATS / (REPEATS - 1)
    print(f"100,000 names: one linkage {link}; ten repeats cost {repeats / link.wall:.1f} linkages")


def start_up(folder):
    for arguments in (["--help"], ["demo"]):
        print(f"fdrbench {arguments[0]}: {measure_command('-m', 'fdrbench', *arguments, runs=3)}")


PARTS = {
    "shiw": on_shiw,
    "febrl": on_febrl,
    "repeats": on_repeats,
    "names": on_names,
    "million": partial(on_names, rows=1_000_000),
    "start": start_up,
}
