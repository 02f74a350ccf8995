import pytest

from fdrbench import InputError
from fdrbench.studies.plan import plan
from fdrbench.studies.study import read_study


def test_grids_and_designs_are_crossed(write_study):
    linkers = (
        'linkers = ["bipartite", {name = "fs", one_to_one = [true, false], grid = {min_probability = [0.1, 0.2]}}]'
    )
    runs = plan(read_study(write_study(f"{linkers}\ndecoy_ratio = [0.1, 0.3]", 'subgroups = "sex"')))
    assert len({run.name for run in runs}) == len(runs) == 3 * 5 * 2
    last = runs[-1]
    assert last.name == "people / sex=2 / fs min_probability=0.2 many-to-many / 0.3"
    assert (last.settings.linker_options, last.settings.one_to_one) == ({"min_probability": 0.2}, False)


def test_a_subgroup_keeps_its_own_true_pairs(write_study, people):
    case = plan(read_study(write_study(data='subgroups = "sex"')))[1].case
    a, b = (file.loc[file["sex"] == 1, "id"].to_numpy() for file in (people.a, people.b))
    assert (len(case.files.a), len(case.files.b), len(case.truth)) == (len(a), len(b), len(set(a) & set(b)))
    assert (a[case.truth.a_row] == b[case.truth.b_row]).all()


def test_a_variable_that_is_not_set_is_named(write_study):
    path = write_study()
    path.write_text(path.read_text().replace("a.csv", "$NO_SUCH_FOLDER/a.csv"))
    with pytest.raises(InputError, match="variable NO_SUCH_FOLDER, which is not set"):
        plan(read_study(path))


def test_a_file_saved_on_windows_reads_the_same(write_study):
    path = write_study()
    clean = read_study(path)
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    assert read_study(path) == clean


@pytest.mark.parametrize(
    ("top", "data", "message"),
    [
        ("repets = 3", "", "unknown key 'repets'; choose from data, linkers"),
        ("", 'subgroup = "sex"', "unknown key 'subgroup'; choose from name, a, b"),
        ('linkers = ["splnk"]', "", "Unknown linker 'splnk'"),
        ('linkers = [{name = "fs", grid = {cutoff = [1]}}]', "", "Unknown option 'cutoff'"),
        ('linkers = [{name = "fs", grid = {blocking = []}}]', "", "at least 1 item"),
        ('linkers = ["fs", "fs"]', "", "Two runs are both called 'people / fs'"),
        ("decoy_ratio = 10", "", "decoy_ratio"),
        ("", "simulate = {}", "but not both"),
        ("", 'subgroups = "area"', "In data set 'people': File A has no column 'area'"),
        ("", 'subgroups = "id"', "subgroups; use a column with at most"),
        ("seed = ", "", "not valid TOML"),
    ],
)
def test_mistakes_are_refused_before_any_run(write_study, top, data, message):
    with pytest.raises(InputError, match=message):
        plan(read_study(write_study(top, data)))
