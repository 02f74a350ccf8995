"""Saving never loses a file of the user's, and saved text stays text."""

import csv

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fdrbench
from fdrbench import InputError, Reading
from fdrbench.results.folder import SavedFolder, check_destination, save_folder


def contents(folder):
    return {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}


@pytest.mark.parametrize("name", ["links.csv", "summary.json", "thesis.docx"])
def test_a_foreign_folder_is_refused(tmp_path, result, name):
    (tmp_path / name).write_text("{}")
    before = contents(tmp_path)
    for destination in (tmp_path, tmp_path / name, tmp_path / name / "below"):
        with pytest.raises(InputError, match="choose a new or empty folder"):
            result.save(destination)
    assert contents(tmp_path) == before


def test_saving_again_clears_our_stale_files_and_keeps_the_users(tmp_path, result):
    result.save(tmp_path, max_fdr=0.5)
    (tmp_path / "notes.txt").write_text("mine")
    result.save(tmp_path)
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert not (tmp_path / "selected.csv").exists()
    (tmp_path / "selected.csv").write_text("mine")
    with pytest.raises(InputError, match="a file of your own"):
        result.save(tmp_path, max_fdr=0.5)
    assert (tmp_path / "selected.csv").read_text() == "mine"


def test_a_table_that_was_edited_is_not_replaced(tmp_path, result):
    result.save(tmp_path)
    pd.read_csv(tmp_path / "links.csv").assign(checked="yes").to_csv(tmp_path / "links.csv")
    with pytest.raises(InputError, match=r"links\.csv was edited"):
        check_destination(tmp_path)
    (tmp_path / "links.csv").rename(tmp_path / "checked.csv")
    result.save(tmp_path)
    assert "checked" in pd.read_csv(tmp_path / "checked.csv")


def test_inputs_in_the_output_folder_are_left_as_they_were(command, tmp_path, people):
    save_folder(tmp_path / "data", "simulated files", {}, {"a.csv": people.a, "b.csv": people.b})
    before = contents(tmp_path / "data")
    for _ in range(2):
        done = command("link", "data/a.csv", "data/b.csv", "--fields", "surname:name,birth_year", "--out", "data")
        assert done.returncode == 0, done.stderr
    after = contents(tmp_path / "data")
    assert [after[name] for name in ("a.csv", "b.csv")] == [before[name] for name in ("a.csv", "b.csv")]


def test_saved_tables_that_served_as_inputs_are_neither_replaced_nor_removed(tmp_path, people, result):
    result.save(tmp_path, max_fdr=0.5)
    before = contents(tmp_path)
    fdrbench.estimate(people.a, people.b, people.fields, truth=tmp_path / "selected.csv", repeats=1).save(tmp_path)
    assert contents(tmp_path)["selected.csv"] == before["selected.csv"]
    before = contents(tmp_path)
    scored = fdrbench.estimate(people.a, people.b, people.fields, truth=tmp_path / "links.csv", repeats=1)
    with pytest.raises(InputError, match=r"links\.csv is an input"):
        scored.save(tmp_path)
    assert contents(tmp_path) == before


def test_frames_are_left_as_they_were(people):
    a, b = people.a.assign(surname=people.a["surname"].str.upper()), people.b.copy()
    copies = a.copy(), b.copy()
    fdrbench.estimate(a, b, people.fields, truth="id", repeats=1, reading=Reading(ids="id", missing="town:1"))
    pd.testing.assert_frame_equal(a, copies[0])
    pd.testing.assert_frame_equal(b, copies[1])


def test_ids_that_look_like_formulas_are_saved_as_text_and_load_as_they_were(tmp_path, people):
    forms = ['=HYPERLINK("x",{})', "+{}+1", "-{}-1", "@SUM({})", "'={}", "00{}", "-{}", 'a,"b"\n{}']
    a = people.a.assign(key=[forms[i % len(forms)].format(i) for i in range(len(people.a))])
    result = fdrbench.estimate(a, people.b, people.fields, repeats=1, reading=Reading(ids="key=id"))
    assert result.links["a_id"].tolist() == a["key"][result.links["a_row"]].tolist()
    result.save(tmp_path, max_fdr=0.5)
    for name in ("links.csv", "selected.csv"):
        with (tmp_path / name).open(newline="") as file:
            cells = [row["a_id"] for row in csv.DictReader(file)]
        assert cells
        assert all(cell[0] not in "=+-@" or cell[1:].isdigit() for cell in cells)
    pd.testing.assert_frame_equal(fdrbench.load(tmp_path).links, result.links)


TEXT = st.text("=+-@' \t1a\",", min_size=1, max_size=4)


@given(TEXT, st.lists(TEXT, min_size=1, max_size=4))
def test_any_heading_and_text_survive_a_save(tmp_path, heading, cells):
    save_folder(tmp_path, "links", {}, {"t.csv": pd.DataFrame({f"{heading}x": [*cells, "text"]})})
    assert SavedFolder(tmp_path).table("t.csv").to_dict("list") == {f"{heading}x": [*cells, "text"]}


def test_what_a_command_reads_from_a_folder_survives_its_output(command, tmp_path, people, result):
    people.a.to_csv(tmp_path / "a.csv", index=False)
    people.b.to_csv(tmp_path / "b.csv", index=False)
    result.save("out")
    assert "holds an estimate" in command("analyse", "out", "a.csv", "b.csv", "--out", "out").stderr
    fdrbench.export_runs(people.a, people.b, people.fields, "runs", "key", repeats=1)
    with pytest.raises(InputError, match="holds a decoy key"):
        result.save("key")
    save_folder("tuned", "tuning", {}, {"config.json": '{"fields": ["surname", "sex"], "threshold": 0.5}'})
    assert command("link", "a.csv", "b.csv", "--config", "tuned", "--out", "tuned").returncode == 0
    assert (tmp_path / "tuned/config.json").exists()
