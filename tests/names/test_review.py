from dataclasses import replace
from zipfile import ZipFile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import fdrbench
from fdrbench.names import accuracy, merge_decisions, propose_cutoffs, review
from fdrbench.review.sheet import write_sheet


@pytest.fixture(scope="module")
def band(people, result):
    return review(result, people.a, people.b, 0.1, 0.9)


@pytest.fixture(scope="module")
def decided(people, band, tmp_path_factory):
    """The exported sheet as a table, with the decisions that the simulator's ids give."""
    sheet = pd.read_excel(band.save(tmp_path_factory.mktemp("review")) / "review.xlsx", dtype=object, engine="openpyxl")
    same = people.a["id"][sheet["a_row"]].to_numpy() == people.b["id"][sheet["b_row"]].to_numpy()
    return sheet.assign(decision=np.where(same, "match", "non-match"))


def test_a_score_at_a_cutoff_needs_no_review(people, result):
    lower, upper = result.links["probability"].quantile([0.1, 0.4], interpolation="nearest")
    scores = review(result, people.a, people.b, lower, upper).links.groupby("class")["probability"]
    assert scores.min()["match"] == upper > scores.max()["review"]
    assert scores.max()["non-match"] == lower < scores.min()["review"]


def test_cutoffs_are_proposed_where_the_smoothed_chance_of_error_passes_the_doubt(result):
    def proposed(*chances):
        links = pd.DataFrame({"probability": [0.9, 0.8, 0.7, 0.6, 0.5, 0.4], "false_probability": chances})
        return propose_cutoffs(replace(result, links=links))

    assert proposed(0, 0.15, 0.01, 0.5, 0.95, 1) == (0.5, 0.7)
    assert proposed(0.2, 0.3, 0.4, 0.5, 0.6, 0.7) == (-np.inf, np.inf)


def test_the_sheet_shows_both_records(people, band, decided):
    assert len(decided) == band.counts["review"] > 20
    for side, file in (("A", people.a), ("B", people.b)):
        rows = file.iloc[decided[f"{side.lower()}_row"]]
        for name in ("surname", "birth_year"):
            assert decided[f"{side}: {name}"].fillna("").tolist() == rows[name].astype("string").fillna("").tolist()


def test_review_raises_sensitivity_and_adds_no_false_link(people, result, decided):
    merged = merge_decisions(result, decided)
    before, after = (
        accuracy(x, people.a, people.b, "id") for x in (result.links.query("probability >= 0.9"), merged.links)
    )
    assert after["sensitivity"] > before["sensitivity"] and after["ppv"] >= before["ppv"]
    assert after["links"] - before["links"] == (decided["decision"] == "match").sum()
    assert len(merged.rejected) == (decided["decision"] == "non-match").sum() and merged.undecided.empty


@pytest.mark.parametrize("ending", ["xlsx", "csv"])
def test_sheets_that_were_sorted_shared_out_and_saved_again_read_back_alike(result, decided, tmp_path, ending):
    table = decided.sort_values("A: surname").iloc[:, ::-1].assign(notes="seen")
    first = table.iloc[:15].assign(decision=lambda sheet: sheet["decision"] == "match")
    second = table.iloc[10:].replace({"decision": {"match": " Sí ", "non-match": "NO"}})
    paths = [tmp_path / f"{name}.{ending}" for name in ("first", "second")]
    for part, path in zip((first, second), paths, strict=True):
        if ending == "xlsx":
            part.to_excel(path, index=False, startrow=2)
        else:
            part.to_csv(path, index=False, sep=";", decimal=",", encoding="utf-8-sig", lineterminator="\r\n")
    pd.testing.assert_frame_equal(merge_decisions(result, paths).links, merge_decisions(result, decided).links)


def test_blank_and_deleted_rows_are_undecided(result, band, decided):
    merged = merge_decisions(result, decided.iloc[5:].assign(decision=lambda sheet: sheet["decision"].iloc[3:]))
    assert merged.undecided["a_row"].tolist() == decided["a_row"].iloc[:8].tolist()
    assert (merged.links["decided_by"] == "score").sum() == band.counts["match"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda sheet: sheet.assign(decision="maybe"), "unknown decision for L"),
        (lambda sheet: pd.concat([sheet, sheet.assign(decision="match")]), "marked both"),
        (lambda sheet: sheet.assign(pair=sheet["pair"].shift(-1)), "is empty, was edited"),
        (lambda sheet: sheet.assign(pair=sheet["pair"].str.replace("L", "L1")), "was edited"),
        (lambda sheet: sheet.drop(columns="decision"), "no column 'decision'"),
    ],
)
def test_a_spoilt_sheet_is_refused(result, decided, spoil, message):
    with pytest.raises(fdrbench.InputError, match=message):
        merge_decisions(result, spoil(decided))


def test_another_estimate_and_other_files_are_refused(people, result, decided):
    with pytest.raises(fdrbench.InputError, match="from another estimate"):
        merge_decisions(replace(result, links=result.links.iloc[1:]), decided)
    with pytest.raises(fdrbench.InputError, match="File B is not the file"):
        review(result, people.a, people.b.iloc[::-1], 0.1, 0.9)


def test_formulas_and_markup_stay_text(tmp_path):
    texts = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "#N/A", "<b>&amp;</b>", "007", "1-2", "bell\x07"]
    values = pd.DataFrame({"=NOW()": texts})
    links = pd.DataFrame({"a_id": texts}, index=[f"L{row}" for row in range(len(texts))])
    write_sheet(links, (values, values), tmp_path / "sheet.xlsx")
    header, *rows = openpyxl.load_workbook(tmp_path / "sheet.xlsx").active.iter_rows(min_col=3)
    assert [cell.value for cell in header] == ["A: =NOW()", "B: =NOW()", "a_id"]
    for text, row in zip(texts, rows, strict=True):
        assert {(cell.value, cell.data_type, cell.quotePrefix) for cell in row} == {
            (text.replace("\a", "�"), "s", True)
        }
    assert b"<f>" not in ZipFile(tmp_path / "sheet.xlsx").read("xl/worksheets/sheet1.xml")


def test_the_commands_never_overwrite_decisions_or_the_estimate(people, result, band, command, tmp_path):
    people.a.to_csv(tmp_path / "a.csv", index=False)
    people.b.to_csv(tmp_path / "b.csv", index=False)
    result.save(tmp_path / "estimate")
    run = command("review", "estimate", "a.csv", "b.csv", "--show", "id", "--out", "review")
    assert "links between them to review" in run.stdout, run.stderr
    book = openpyxl.load_workbook(path := tmp_path / "review" / "review.xlsx")
    assert "B: id" in [cell.value for cell in book.active[1]]
    book.active["B2"] = "match"
    book.active.row_dimensions[2].hidden = True
    book.save(path)
    edited = path.read_bytes()
    for folder, message in (("review", "was edited"), ("estimate", "holds an estimate")):
        with pytest.raises(fdrbench.InputError, match=message):
            band.save(tmp_path / folder)
    run = command("merge", "estimate", path, "--out", "final")
    assert "review added 1." in run.stdout, run.stderr
    assert path.read_bytes() == edited
