import shutil

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import fdrbench
from fdrbench import InputError
from fdrbench.harness.offline import export_runs, import_pairs
from fdrbench.plugins.exchange import read_pairs

FIELDS = "birth_date:date,sex,state"


def link_by_hand(folder):
    for a_file in folder.glob("*-a.csv"):
        a, b = (pd.read_csv(str(a_file).replace("-a.csv", f"-{side}.csv")).dropna() for side in "ab")
        a.merge(b)[["a_row", "b_row"]].to_csv(str(a_file).replace("-a.csv", "-pairs.csv"), index=False)


@pytest.fixture(scope="module")
def files():
    return fdrbench.simulate("nltcs", size_a=500, size_b=400, power=0.05)


@pytest.fixture
def exported(files, tmp_path):
    export_runs(files.a, files.b, FIELDS, tmp_path / "runs", tmp_path / "key", repeats=2, seed=5)
    link_by_hand(tmp_path / "runs")
    return tmp_path / "runs", tmp_path / "key"


@pytest.mark.parametrize("one_to_one", [False, True])
def test_the_estimate_is_that_of_the_same_linker_run_here(files, exported, one_to_one):
    later = import_pairs(files.a, files.b, *exported, "id", one_to_one)
    direct = fdrbench.estimate(files.a, files.b, FIELDS, "exact", truth="id", one_to_one=one_to_one, repeats=2, seed=5)
    assert later.curve["decoy_links"].max() > 0
    assert_frame_equal(later.curve, direct.curve)
    assert_frame_equal(later.links, direct.links)


def test_the_export_is_private_and_holds_only_the_fields(exported):
    assert [folder.stat().st_mode & 0o777 for folder in exported] == [0o700, 0o700]
    augmented = pd.read_csv(exported[0] / "run-01-a.csv")
    assert (list(augmented), len(augmented)) == (["a_row", "birth_date", "sex", "state"], 550)


def test_mix_ups_are_refused(files, exported, tmp_path):
    runs, key = exported
    with pytest.raises(InputError, match="not the files that were exported"):
        import_pairs(files.a[::-1], files.b, runs, key)
    with pytest.raises(InputError, match="not a decoy key"):
        import_pairs(files.a, files.b, runs, runs)
    with pytest.raises(InputError, match="kept apart"):
        export_runs(files.a, files.b, FIELDS, runs, runs / "key")
    export_runs(files.a, files.b, FIELDS, tmp_path / "other", tmp_path / "other-key", repeats=2, seed=6)
    with pytest.raises(InputError, match="this run of this export"):
        import_pairs(files.a, files.b, runs, tmp_path / "other-key")
    shutil.copy(runs / "run-01-pairs.csv", runs / "run-02-pairs.csv")
    with pytest.raises(InputError, match="this run of this export"):
        import_pairs(files.a, files.b, runs, key)
    (runs / "run-02-pairs.csv").unlink()
    with pytest.raises(InputError, match="0 files called run-02-pairs"):
        import_pairs(files.a, files.b, runs, key)


def test_at_the_command_line(command, files, tmp_path):
    files.a.to_csv(tmp_path / "a.csv", index=False)
    files.b.to_csv(tmp_path / "b.csv", index=False)
    done = command("export", "a.csv", "b.csv", "--fields", FIELDS, "--out", "runs", "--key", "key", "--repeats", 2)
    assert done.returncode == 0, done.stderr
    link_by_hand(tmp_path / "runs")
    done = command("import", "a.csv", "b.csv", "--pairs", "runs", "--key", "key", "--out", "out")
    assert done.returncode == 0, done.stderr
    assert len(fdrbench.load(tmp_path / "out").links) == len(pd.read_csv(tmp_path / "runs" / "run-00-pairs.csv"))


@pytest.mark.parametrize("writer", ["csv", "excel", "parquet"])
@pytest.mark.parametrize("rows", [0, 2])
def test_pairs_or_a_bare_header_in_any_format(tmp_path, writer, rows):
    pairs = pd.DataFrame({"a_row": [3, 4], "b_row": [5, 6], "probability": [0.25, 1]}).head(rows)
    path = tmp_path / f"pairs.{writer.replace('excel', 'xlsx')}"
    getattr(pairs, f"to_{writer}")(path, index=False)
    assert read_pairs(path).to_dict("list") == pairs.to_dict("list")
