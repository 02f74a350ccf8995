"""The shapes that registries have."""

import numpy as np
import pandas as pd
import pytest
from accuracy.linkers import cascade, exact_join

import fdrbench


def registry(**settings):
    return fdrbench.simulate("registry", **{"size_a": 2000, "size_b": 2500, "overlap": 0.5} | settings)


def estimate(files, **arguments):
    return fdrbench.estimate(files.a, files.b, files.fields, truth="id", repeats=2, **arguments)


def assert_right(row, prefix=""):
    true = row[f"true_{prefix}fdr"]
    assert row[f"{prefix}fdr_low"] <= true <= row[f"{prefix}fdr_high"]
    assert row[f"{prefix}fdr"] == pytest.approx(true, rel=0.25, abs=0.01)


@pytest.mark.parametrize("person", [None, "id"], ids=["recognised", "with a key"])
@pytest.mark.parametrize("rows", [{"rows_a": 3}, {"rows_a": 2, "rows_b": 3}], ids=["in one file", "in both"])
def test_several_rows_a_person(rows, person):
    files = registry(**rows)
    result = estimate(files, one_to_one=False, person=person)
    assert_right(result.headline)
    assert_right(result.headline, "person_")
    assert result.headline["person_links"] < result.headline["links"] / 2
    people = result.summary["diagnostics"]["people"]["a"]
    assert people["count"] == pytest.approx(files.a["id"].nunique(), rel=0.05 * (person is None))


@pytest.mark.parametrize("copies", [2, 3])
@pytest.mark.parametrize("one_to_one", [True, False])
def test_files_that_repeat_everyone_equally_often(copies, one_to_one):
    files = registry()
    a, b = (pd.concat([file] * copies) for file in (files.a, files.b))
    assert_right(fdrbench.estimate(a, b, files.fields, truth="id", one_to_one=one_to_one, repeats=1).headline)


@pytest.mark.parametrize("fields", ["surname:name,birth_year,sex", "birth_year,sex,town"])
@pytest.mark.parametrize("shares", [(0.3, 0), (0, 0.6), (0.3, 0.3), (1, 0), (1, 1)])
def test_repeated_rows_on_weak_fields_are_covered_and_named(fields, shares):
    files = fdrbench.simulate("names", size_a=3000, size_b=3500, seed=3)
    a, b = (
        pd.concat([file, file.sample(frac=share, random_state=0)])
        for file, share in zip((files.a, files.b), shares, strict=True)
    )
    result = fdrbench.estimate(a, b, fields, truth="id", thresholds=0.2, repeats=1)
    row = result.headline
    assert row["fdr_low"] <= row["true_fdr"] <= row["fdr_high"]
    assert "--person" in str(result.verdict)
    if max(shares) == 1:
        assert row["fdr"] == pytest.approx(row["true_fdr"], rel=0.35)


def test_a_file_with_several_rows_a_person_against_itself():
    files = registry(rows_a=3)
    assert_right(fdrbench.estimate(files.a, files.a, files.fields, truth="id", repeats=1).headline)


def test_many_to_one_keeps_one_link_for_each_episode(tmp_path):
    files = registry(rows_a=3)
    result = estimate(files, assignment="many-to-one")
    assert result.links["a_row"].is_unique and not result.links["b_row"].is_unique
    assert result.headline["true_recall"] > 0.9
    assert_right(result.headline)
    assert "By person" in (result.save(tmp_path / "out") / "report.html").read_text()
    mirrored = fdrbench.link(files.b, files.a, files.fields, assignment="one-to-many")
    assert mirrored["b_row"].is_unique and not mirrored["a_row"].is_unique


def test_with_a_key_one_to_one_is_between_people():
    files = registry(rows_a=3)
    links = fdrbench.link(files.a, files.b, files.fields, person="id=")
    pairs = pd.DataFrame(
        {"person": files.a["id"].to_numpy()[links["a_row"]], "b_row": links["b_row"]}
    ).drop_duplicates()
    assert len(pairs) < len(links) and pairs["person"].is_unique and pairs["b_row"].is_unique


def test_a_key_that_stands_for_unknown_people_is_refused():
    files = registry(rows_a=2)
    a = files.a.assign(patient=files.a["id"].mask(files.a.index % 10 == 0, -1))
    with pytest.raises(fdrbench.InputError, match="stands for unknown people"):
        fdrbench.link(a, files.b, files.fields, person="patient")


def test_an_identifier_as_the_first_rule_of_a_cascade():
    curve = estimate(registry(identifiers=0.7, size_a=8000, size_b=10_000), linker=cascade).curve
    assert curve["true_fdr"].iloc[0] > 0.05
    curve.apply(assert_right, axis=1)


def test_an_identifier_alone_gives_no_bound():
    files = registry(identifiers=1)
    result = fdrbench.estimate(files.a, files.b, "number:identifier", "exact", repeats=1)
    assert result.headline["fdr_high"] == 1 and result.choose(0.001) is None


def test_placeholders_are_no_evidence_for_the_built_in_linker():
    files = registry(placeholders=0.03)
    result = estimate(files, one_to_one=False)
    assert (files.a["surname"].to_numpy()[result.links["a_row"]] != "UNKNOWN").all()
    assert_right(result.headline)
    assert "placeholder" in " ".join(fdrbench.profile(files.a, files.b, files.fields).notes())


def test_placeholders_count_as_the_linker_linked_them_even_if_no_decoy_has_them():
    def without_placeholders(records, size, rng):
        known = records[records["surname"] != "UNKNOWN"]
        return known.apply(lambda column: column.sample(size, replace=True, random_state=rng, ignore_index=True))

    for synthesiser in ("cart", without_placeholders):
        row = estimate(registry(placeholders=0.03), linker=exact_join, synthesiser=synthesiser).headline
        assert row["true_fdr"] > 0.7
        assert_right(row)


@pytest.mark.parametrize("unknown", [[], ["birth_date"], ["birth_date", "given_name"]], ids=str)
def test_relatives_across_the_files_are_counted_and_named(unknown):
    files = registry(relatives=0.4)
    files.b.loc[~files.b["id"].isin(files.a["id"]) & (files.b.index % 4 == 0), unknown] = None
    result = estimate(files)
    assert result.headline["true_fdr"] > 0.1
    assert_right(result.headline)
    assert "relatives" in " ".join(result.verdict.reasons)


@pytest.mark.parametrize("shape", [{"successors": 0.5}, {"partial_dates": 0.3}, {"coordinates": True}], ids=str)
def test_other_shapes(shape):
    row = estimate(registry(**shape)).headline
    assert row["true_recall"] > 0.9
    assert_right(row)


def test_numbers_that_are_never_equal_are_evidence():
    files = registry(coordinates=True)
    a, b = (file.assign(year=file["birth_date"].dt.year) for file in (files.a, files.b))
    row = fdrbench.estimate(a, b, "surname:name,year,sex,lat:number,lon:number", truth="id", repeats=2).headline
    assert row["true_recall"] > 0.7
    assert row["fdr_low"] <= row["true_fdr"] <= row["fdr_high"]


def test_free_text_is_compared_by_its_words_in_any_order():
    rng = np.random.default_rng(0)
    words = np.array(["".join(letters) for letters in rng.choice(list("abcdefghiklmnoprstu"), (3000, 6))])
    titles = words[(3000 * rng.random((1500, 7)) ** 2).astype(int)]
    a, b = (
        pd.DataFrame(
            {"id": rows, "title": [" ".join(rng.permutation(titles[row])[:6]) for row in rows], "kind": rows % 3}
        )
        for rows in (np.arange(1000), np.arange(400, 1500))
    )
    row = fdrbench.estimate(a, b, "title:text,kind", truth="id", repeats=2).headline
    assert row["true_recall"] > 0.95
    assert_right(row)


def test_one_row_of_each_historical_figure_against_all_their_others(data):
    rows = (
        pd.read_parquet(data / "real/historical.parquet").query("cluster.str[-1] < '4'").sample(frac=1, random_state=0)
    )
    first, fields = ~rows.duplicated("cluster"), "first_name:name,surname:name,dob:name,postcode_fake,birth_place"
    row = fdrbench.estimate(rows[first], rows[~first], fields, truth="cluster", one_to_one=False, repeats=1).headline
    assert row["fdr_low"] <= row["true_fdr"] <= row["fdr_high"] < 0.06


def test_fake_1000_split_at_random(data):
    rows = pd.read_csv(data / "real/fake_1000.csv.gz").sample(frac=1, random_state=0)
    fields = "first_name:name,surname:name,dob:date,city,email:name"
    row = fdrbench.estimate(rows[:500], rows[500:], fields, truth="cluster", one_to_one=False, repeats=2).headline
    assert row["fdr_low"] <= row["true_fdr"] <= row["fdr_high"] < 0.15
