import numpy as np
import pandas as pd
import pytest

import fdrbench


@pytest.fixture(scope="module")
def pairs(result):
    return result.links[["a_row", "b_row", "probability"]]


def evaluate(people, pairs, **arguments):
    return fdrbench.evaluate(people.a, people.b, people.fields, pairs, **arguments)


def test_finished_pairs_get_the_estimate_of_a_full_run(people, result, pairs, tmp_path):
    finished = evaluate(people, pairs.sample(frac=1, random_state=0), truth="id")
    assert finished.curve["links"].equals(result.curve["links"])
    assert finished.curve["fdr"].tolist() == pytest.approx(result.curve["fdr"].tolist(), rel=0.05)
    assert finished.curve["fdr_ratio"].isna().all()
    page = (finished.save(tmp_path / "out", max_fdr=0.2) / "report.html").read_text()
    assert "nan" not in page.lower().replace("isnan", "").split()
    pd.testing.assert_frame_equal(fdrbench.load(tmp_path / "out").curve, finished.curve)
    assert finished.plot().axes and len(fdrbench.analyse(finished, people.a, people.b).fdr_by("sex")) > 1


def test_pairs_without_scores_are_one_set(people, pairs):
    curve = evaluate(people, pairs[["a_row", "b_row"]], truth="id").curve
    assert curve["links"].tolist() == [len(pairs)]
    assert curve["fdr_low"][0] < curve["true_fdr"][0] < curve["fdr_high"][0]


def test_a_vendors_file_by_id_with_weights_and_unlinked_records(people, result, pairs, command, tmp_path):
    a, b = (
        file.assign(key=[f"{side}{row:05}" for row in file.index]) for side, file in (("A", people.a), ("B", people.b))
    )
    odds = pairs["probability"] / (1 - pairs["probability"])
    table = pd.DataFrame(
        {"key_l": a["key"].array[pairs["a_row"]], "key_r": b["key"].array[pairs["b_row"]], "bits": np.log2(odds)}
    )
    for name, frame in (("a", a), ("b", b), ("pairs", pd.concat([table, pd.DataFrame({"key_l": ["A00001"]})]))):
        frame.to_csv(tmp_path / f"{name}.csv", index=False)
    options = ["--fields", ",".join(map(str, people.fields)), "--ids", "key", "--score", "bits", "--thresholds", "0,3"]
    done = command("evaluate", "a.csv", "b.csv", "--pairs", "pairs.csv", *options, "--out", "out")
    assert done.returncode == 0, done.stderr
    row = fdrbench.load("out").curve.iloc[0]
    assert (row["links"], row["fdr"]) == pytest.approx((result.headline["links"], result.headline["fdr"]), rel=0.05)


def test_no_pairs_give_no_estimate(people, pairs):
    assert evaluate(people, pairs[:0]).verdict.level == "undefined"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda pairs: pairs.assign(probability=7), "no probability"),
        (lambda pairs: pairs.assign(a_row=10**6), "must hold row positions in File A"),
        (lambda pairs: pairs.rename(columns={"a_row": "a_id", "b_row": "b_id"}), "--ids"),
    ],
)
def test_refusals(people, pairs, change, message):
    with pytest.raises(fdrbench.InputError, match=message):
        evaluate(people, change(pairs))


def test_a_reviewed_file_as_truth_scores_only_what_was_reviewed(people, pairs):
    reviewed = pairs[["a_row", "b_row"]][:50].assign(match=["yes"] * 10 + ["0"] * 30 + [None] * 10)
    row = evaluate(people, pairs, truth=reviewed).headline
    assert (row["labelled_links"], row["true_fdr"]) == (40, 0.75)
