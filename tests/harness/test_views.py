"""An outside linker sees the user's values, and nothing that gives a decoy away."""

import pandas as pd
import pytest
from fdrbench_adapters.fs import FellegiSunter

import fdrbench


def seen_by_a_linker(a, b, fields):
    seen = []

    def spy(a, b):
        seen.append((a, b))
        return pd.DataFrame({"a_row": [0], "b_row": [0], "probability": [1.0]})

    fdrbench.estimate(a, b, fields, spy, repeats=1)
    return seen


@pytest.fixture(scope="module")
def untidy(people):
    def written(file):
        file = file.dropna().reset_index(drop=True)
        surname = file["surname"].astype(object)
        return file.assign(
            surname=surname.mask(file.index % 3 == 0, " " + surname.str.upper()),
            born=file["birth_year"].astype(int).astype(str).astype(object) + "-01-15",
            names=[[given, last] for given, last in zip(file["given_name"], surname, strict=True)],
        )[["surname", "born", "names"]]

    return written(people.a), written(people.b)


def test_case_spaces_dates_as_text_and_lists_pass_through(untidy):
    (a, b), (_, augmented) = seen_by_a_linker(*untidy, "surname:name,born:date,names")
    pd.testing.assert_frame_equal(a, untidy[0])
    pd.testing.assert_frame_equal(b, untidy[1])
    assert len(augmented) > len(b) and augmented.dtypes.equals(b.dtypes)
    for name in b:
        assert set(map(str, augmented[name])) == set(map(str, b[name]))


def test_text_in_files_is_as_written(untidy, tmp_path):
    paths = [tmp_path / "a.parquet", tmp_path / "b.parquet"]
    for path, frame in zip(paths, untidy, strict=True):
        frame.to_parquet(path)
    assert seen_by_a_linker(*paths, "surname:name,born:date")[0][0]["surname"].tolist() == untidy[0]["surname"].tolist()


def test_no_cut_off_lies_above_the_thresholds(people):
    arguments = {"one_to_one": False, "repeats": 1, "thresholds": [0.001]}
    result = fdrbench.estimate(people.a, people.b, people.fields, **arguments)
    assert result.links["probability"].min() < 0.002


def test_what_a_linker_says_of_itself_does_not_change_the_estimate():
    class Silent(FellegiSunter):
        def describe(self):
            return {}

    files = fdrbench.simulate("mexico", size_a=3000, size_b=2000)
    options = {"linker_options": {"language": "es"}, "repeats": 1}
    first, second = (fdrbench.estimate(files.a, files.b, files.fields, each, **options) for each in ("fs", Silent))
    assert first.curve["fdr"].equals(second.curve["fdr"])
