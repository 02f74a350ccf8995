"""An audit, with the truth standing in for the reviewer, and labels that users already have."""

import numpy as np
import openpyxl
import pandas as pd
import pytest

import fdrbench


@pytest.fixture(scope="module")
def files():
    """With no birth date, relatives across the files pass for matches, so the label-free estimate is far too low."""
    made = fdrbench.simulate("registry", size_a=3000, size_b=3500, overlap=0.6, relatives=0.25)
    made.b["income"] = made.b["id"] % 7 + np.random.default_rng(0).normal(size=3500)
    made.a["skill"] = made.a["id"] % 7
    return made


@pytest.fixture(scope="module")
def blind(files):
    return fdrbench.estimate(files.a, files.b, "given_name:name,surname:name,sex,postcode", truth="id", repeats=1)


@pytest.fixture(scope="module")
def decided(files):
    def decide(links):
        return links.assign(match=files.a["id"].to_numpy()[links["a_row"]] == files.b["id"].to_numpy()[links["b_row"]])

    return decide


def covers(row):
    return row["fdr_low"] - 1e-12 <= row["true_fdr"] <= row["fdr_high"] + 1e-12


def width(result):
    return result.headline["fdr_high"] - result.headline["fdr_low"]


def test_the_interval_holds_however_wrong_the_estimate_was(blind, decided):
    assert blind.headline["fdr_high"] < blind.headline["true_fdr"]
    curves = pd.concat(blind.with_audit(decided(blind.audit_sample(300, seed))).curve for seed in range(40))
    assert curves.apply(covers, axis=1).mean() >= 0.93
    headline = curves[curves["threshold"] == blind.headline["threshold"]]
    assert headline["fdr"].mean() == pytest.approx(blind.headline["true_fdr"], rel=0.1)


def test_a_sample_is_blind_seeded_and_leans_to_doubt(blind):
    sample = blind.audit_sample(300)
    assert list(sample) == ["a_row", "b_row"] and len(sample.drop_duplicates()) == 300
    assert sample.equals(blind.audit_sample(300)) and not sample.equals(blind.audit_sample(300, seed=1))
    drawn = sample.merge(blind.links)
    assert drawn["false_probability"].mean() > blind.links["false_probability"].mean()
    assert abs(drawn["probability"].corr(pd.Series(range(300)), method="spearman")) < 0.2


def test_a_second_round_adds_to_the_first_and_a_census_is_exact(blind, decided, tmp_path):
    first = blind.audit_sample(200)
    once = fdrbench.load(blind.with_audit(decided(first)).save(tmp_path))
    second = once.audit_sample(400)
    assert second.merge(first).empty
    twice = once.with_audit(decided(second))
    pd.testing.assert_frame_equal(twice.curve, blind.with_audit([decided(first), decided(second)]).curve)
    assert width(twice) < width(once)
    whole = twice.with_audit(decided(twice.audit_sample(10**6))).curve
    for name in ("fdr", "fdr_low", "fdr_high"):
        assert whole[name].tolist() == pytest.approx(whole["true_fdr"].tolist())


def test_hard_links_left_blank_widen_the_interval_and_unreached_ones_do_not_count(blind, decided):
    sample = decided(blind.audit_sample(300)).astype({"match": object})
    sample.loc[299, "match"] = True if sample.loc[299, "match"] else "no"
    shirked = blind.with_audit(sample.assign(match=sample["match"].mask(sample["match"].eq(False))))
    assert covers(shirked.headline) and shirked.summary["diagnostics"]["audit"]["unsure"] > 10
    halfway = blind.with_audit(sample.assign(match=sample["match"].mask(sample.index >= 150)))
    pd.testing.assert_frame_equal(halfway.curve, blind.with_audit(sample[:150]).curve)


def test_two_reviewers_who_disagree_and_a_third_who_settles_it(blind, decided):
    one = decided(blind.audit_sample(200))
    other = one.assign(match=one["match"] ^ (one.index < 20))
    split = blind.with_audit([one, other])
    assert split.summary["diagnostics"]["audit"]["disputed"] == split.summary["diagnostics"]["audit"]["unsure"] == 20
    assert covers(split.headline) and width(split) > width(blind.with_audit(one))
    pd.testing.assert_frame_equal(split.with_audit(one[:20]).curve, blind.with_audit(one).curve)


def test_targets_groups_and_regressions_use_the_audit(blind, decided, files):
    audited = blind.with_audit(decided(blind.audit_sample(600)))
    assert blind.choose(0.05)["true_fdr"] > 0.05 >= audited.choose(0.05)["true_fdr"]
    before, after = (fdrbench.analyse(each, files.a, files.b) for each in (blind, audited))
    table = after.table()
    true = (table["id_a"] != table["id_b"]).groupby(table["sex_a"]).mean()
    assert after.fdr_by("sex").set_index("group").assign(true_fdr=true).dropna().apply(covers, axis=1).all()
    slopes = [each.regress("income ~ skill").coefficients.loc["skill", "corrected"] for each in (before, after)]
    assert abs(slopes[1] - 1) < abs(slopes[0] - 1) / 2


def test_the_reviews_needed_give_the_precision(result, people):
    size = result.reviews_needed(0.03)
    assert result.reviews_needed(0.05) < size < result.reviews_needed(0.01)
    sample = result.audit_sample(size)
    match = people.a["id"].to_numpy()[sample["a_row"]] == people.b["id"].to_numpy()[sample["b_row"]]
    assert width(result.with_audit(sample.assign(match=match))) / 2 == pytest.approx(0.03, rel=0.3)


def test_reviewers_who_pass_identical_strangers_are_doubted():
    made = fdrbench.simulate("weak", size_a=2000, size_b=2500, power=0.5)
    result = fdrbench.estimate(made.a, made.b, made.fields, "exact", repeats=1)
    assert "identical strangers" in str(result.with_audit(result.audit_sample(300).assign(match=True)).verdict)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda sample: sample.assign(match="perhaps"), "unknown decision"),
        (lambda sample: sample.assign(match=None), "no decision yet"),
        (lambda sample: sample.assign(match=True, a_row=sample["a_row"] + 1), "not drawn from this result"),
        (lambda sample: sample, "decisions in match or decision"),
    ],
)
def test_refusals(blind, change, message):
    with pytest.raises(fdrbench.InputError, match=message):
        blind.with_audit(change(blind.audit_sample(20)))


def test_the_sheet_goes_out_blind_and_comes_back(blind, files, decided, command, tmp_path):
    files.a.to_csv("a.csv", index=False)
    files.b.to_csv("b.csv", index=False)
    blind.save("estimate")
    done = command("audit", "estimate", "a.csv", "b.csv", "--size", 60, "--show", "id,income", "--out", "audit")
    assert "Reviews needed" in done.stdout and "cannot tell one person from two" in done.stdout, done.stderr
    book = openpyxl.load_workbook("audit/review.xlsx")
    headings = [cell.value for cell in book.active[1]]
    assert headings[-5:] == ["A: id", "B: id", "B: income", "a_row", "b_row"]
    for row in book.active.iter_rows(min_row=2):
        row[1].value = "Match " if row[-5].value == row[-4].value else "non-match"
    book.save("audit/review.xlsx")
    assert command("with-audit", "estimate", "audit/review.xlsx", "--out", "estimate").returncode == 2
    assert command("with-audit", "estimate", "audit/review.xlsx", "--out", "audited").returncode == 0
    pd.testing.assert_frame_equal(
        fdrbench.load("audited").curve, blind.with_audit(decided(blind.audit_sample(60))).curve
    )
    assert "sample of 60 reviewed links" in (tmp_path / "audited/report.html").read_text()


def with_numbers(files, has_one):
    return [file.assign(number=file["id"].where(has_one(file))) for file in (files.a, files.b)]


def test_an_identifier_on_some_records_mends_and_sharpens_the_estimate(blind, files, result, people):
    rng = np.random.default_rng(0)
    mended = blind.with_labels("number", *with_numbers(files, lambda file: rng.random(len(file)) < 0.7))
    assert covers(mended.headline) and mended.headline["fdr"] == pytest.approx(blind.headline["true_fdr"], rel=0.2)
    sharper = result.with_labels("number", *with_numbers(people, lambda file: rng.random(len(file)) < 0.8))
    assert covers(sharper.headline) and width(sharper) < 0.7 * width(result)


def test_labels_that_are_unlike_the_rest_leave_the_truth_inside(blind, result, people):
    links = result.links[["a_row", "b_row"]]
    links = links.assign(match=people.a["id"].to_numpy()[links["a_row"]] == people.b["id"].to_numpy()[links["b_row"]])
    suspicious = links[(~links["match"] & (links.index % 2 == 0)) | (links.index % 20 == 0)]
    assert covers(result.with_labels(suspicious, people.a, people.b).headline)


def test_a_linking_field_is_no_label(result, people):
    with pytest.raises(fdrbench.InputError, match="also a linking field"):
        result.with_labels("surname", people.a, people.b)
