import numpy as np
import pandas as pd
import pytest

import fdrbench
from fdrbench.inputs.truth import Truth
from fdrbench.names import accuracy, compare_labelled, supervise
from fdrbench.review.supervised import split_records

PARTIAL = fdrbench.Reading(partial_labels=True)
PRESET = {"preset": "mexico"}


@pytest.fixture(scope="module")
def supervised(registries):
    known = registries.truth.iloc[:600]
    return supervise(registries.a, registries.b, registries.fields, known, linker_options=PRESET, reading=PARTIAL)


def test_only_pairs_with_a_record_in_the_reference_standard_are_scored():
    file, known = pd.DataFrame({"x": range(4)}), pd.DataFrame({"a_row": [0, 1], "b_row": [0, 1]})
    # True, false within the standard, false across it twice, and unknown twice.
    links = pd.DataFrame({"a_row": [0, 0, 1, 2, 2, 3], "b_row": [0, 1, 2, 1, 2, 3]})
    assert accuracy(links, file, file, known, PARTIAL).tolist() == [6, 4, 1 / 2, 1 / 4]
    assert accuracy(links, file, file, known).tolist() == [6, 6, 1 / 2, 1 / 6]
    assert np.isnan(accuracy(links.iloc[4:], file, file, known, PARTIAL)["ppv"])


def test_the_split_keeps_each_persons_records_together():
    truth = Truth(np.arange(200), np.arange(200) // 2, np.ones(1000, bool), np.ones(500, bool))
    in_a, in_b = split_records(truth, 0.25, np.random.default_rng(0))
    assert (in_a[truth.a_row] == in_b[truth.b_row]).all()
    assert (in_a[:200].sum(), in_a.sum(), in_b.sum()) == (50, 250, 125)


def test_the_cutoff_is_the_best_in_training_and_holds_in_validation(supervised):
    training, validation = supervised.accuracy.to_dict("records")
    assert training["sensitivity"] + training["ppv"] == supervised.curve[["sensitivity", "ppv"]].sum(axis=1).max()
    assert validation["scored_links"] < validation["links"]
    assert validation["sensitivity"] > 0.85 and validation["ppv"] > 0.9


def test_the_partition_is_that_of_table_1(supervised):
    training = supervised.partition.query("group == 'training'")
    assert training["pairs"].tolist() == [150 * 150, 150 * 350, 1100 * 150, 1100 * 350]
    assert training["scored_pairs"].tolist() == [150 * 150, 150 * 350, 1100 * 150, 0]
    assert training["true_pairs"].tolist() == [150, 0, 0, 0]


def test_the_linker_meets_no_label(registries):
    seen = []

    def exact(a, b):
        seen.append(list(a))
        return a.reset_index(names="a_row").merge(b.reset_index(names="b_row")).assign(probability=1.0)

    assert supervise(registries.a, registries.b, registries.fields, "id", exact).accuracy["ppv"].min() > 0.95
    assert seen == [[field.name for field in registries.fields]] * 2


def test_labelled_records_are_compared_with_the_rest(registries):
    men = registries.truth[registries.a["sex"].to_numpy()[registries.truth["a_row"]] == 1]
    table = compare_labelled(registries.a, registries.b, registries.fields, men, PARTIAL)
    rows = table.query("file == 'a'").set_index(["field", "statistic"])
    others = registries.a.drop(men["a_row"])
    assert rows.loc[("sex", "share 1")].tolist()[1:3] == pytest.approx([1, (others["sex"] == 1).mean()])
    assert rows.loc[("birth_year", "mean"), "other"] == pytest.approx(others["birth_year"].mean())
    differences = rows["standardised_difference"].groupby("field").first().abs()
    assert differences["sex"] > 1 > 0.2 > differences["birth_year"]
    assert set(rows.loc["given_name"].index) == {"records", "share missing"}


def test_too_few_labels_are_refused(registries):
    with pytest.raises(fdrbench.InputError, match="label more records"):
        supervise(registries.a, registries.b, registries.fields, registries.truth.iloc[:20], reading=PARTIAL)


def test_the_command_gives_the_cutoff_of_the_function(registries, supervised, command, tmp_path):
    for name, table in (("a", registries.a), ("b", registries.b), ("known", registries.truth.iloc[:600])):
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    options = ["--truth", "known.csv", "--partial-labels", "--linker-option", "preset=mexico", "--out", "cutoff"]
    run = command("supervise", "a.csv", "b.csv", "--fields", ",".join(map(str, registries.fields)), *options)
    assert repr(supervised) in run.stdout, run.stderr
    assert {"balance.csv", "partition.csv", "figure.png"} <= {file.name for file in (tmp_path / "cutoff").iterdir()}
