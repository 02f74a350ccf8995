import numpy as np
import pandas as pd
import pytest

import fdrbench
from fdrbench.names import blocking_report


@pytest.fixture(scope="module")
def report(registries):
    return blocking_report(registries.a, registries.b, registries.fields, "id")


def test_the_cutoff_has_the_least_loss_of_every_step_and_the_midpoint_of_the_best_two(registries, report):
    steps = [f"trigram:{cutoff / 100:g}" for cutoff in range(60, 101, 5)]
    table = blocking_report(registries.a, registries.b, registries.fields, "id", steps).table
    best = table[table["cutoff"].isna()].nsmallest(2, "loss")
    middle = round(best["rule"].str.removeprefix("trigram:").astype(float).mean(), 3)
    losses = report.table.set_index("cutoff")["loss"]
    assert losses[report.cutoff] == min(losses[middle], best["loss"].min())


def test_a_key_is_scored_as_a_join_would_score_it(registries, report):
    row = report.table.set_index("rule").loc["municipality"]
    joined = registries.a.dropna(subset="municipality").merge(registries.b, on="municipality")
    assert row["pairs"] == len(joined)
    assert row["completeness"] == pytest.approx((joined["id_x"] == joined["id_y"]).sum() / len(registries.truth))
    assert row["reduction"] == pytest.approx(1 - len(joined) / 1e7)
    assert row["loss"] == pytest.approx(5000 * (1 - row["reduction"]) + 1 - row["completeness"])


def test_trigrams_beat_phonetic_codes_and_lower_cutoffs_keep_more(report):
    loss = report.table.set_index("rule")["loss"]
    assert loss[f"trigram:{report.cutoff:g}"] < loss["nysiis"] < loss["soundex"]
    assert (np.diff(report.table.dropna()[["pairs", "completeness"]], axis=0) >= 0).all()


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"truth": None}, "known true pairs"), ({"fields": "sex"}, "name field"), ({"language": "fr"}, "'any' or 'es'")],
)
def test_what_the_report_needs_is_explained(registries, changes, message):
    with pytest.raises(fdrbench.InputError, match=message):
        blocking_report(registries.a, registries.b, **{"fields": registries.fields, "truth": "id"} | changes)


def test_the_command_scores_a_union_and_draws_the_figure(registries, command, tmp_path):
    registries.a.to_csv(tmp_path / "a.csv")
    registries.b.to_csv(tmp_path / "b.csv")
    options = ["--fields", ",".join(map(str, registries.fields)), "--truth", "id", "--out", "report"]
    run = command(
        "blocking", "a.csv", "b.csv", *options, "--rule", "trigram", "--rule", "trigram,birth_year+municipality"
    )
    assert "least loss" in run.stdout, run.stderr
    alone, union = pd.read_csv(tmp_path / "report" / "blocking.csv")["completeness"].iloc[-2:]
    assert alone < union
    assert (tmp_path / "report" / "figure.png").exists()
