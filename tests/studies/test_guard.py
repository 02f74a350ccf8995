from pathlib import Path
from xml.etree import ElementTree

import pytest

import fdrbench
from fdrbench import InputError
from fdrbench.studies.checking import check
from fdrbench.testing import UPDATE_VARIABLE, assert_matches_baseline, assert_within_limits


@pytest.fixture
def baseline(result, tmp_path):
    assert check(result, tmp_path / "baseline.json", update=True).updated
    return tmp_path / "baseline.json"


@pytest.fixture
def estimate(people):
    def run(truth="id", **settings):
        return fdrbench.estimate(people.a, people.b, people.fields, truth=truth, **settings)

    return run


def failed(outcome):
    return {finding.figure for finding in outcome.findings if not finding.passed}


def test_the_estimator_is_unbiased():
    assert_within_limits(Path(__file__).parents[2] / "experiments" / "studies" / "guard.toml")


def test_other_decoys_raise_no_alarm(estimate, baseline):
    assert all(check(estimate(seed=seed), baseline) for seed in range(1, 5))


def test_a_looser_threshold_fails_on_its_fdr(estimate, baseline):
    outcome = check(estimate(thresholds=[0.02], one_to_one=False), baseline)
    assert not outcome and {"estimated FDR (baseline)", "true FDR (baseline)"} <= failed(outcome)


def test_lost_links_fail_unless_tolerated(estimate, baseline):
    strict = estimate(thresholds=[0.7])
    assert failed(check(strict, baseline)) == {"links (baseline)"}
    assert check(strict, baseline, tolerance=0.5)


def test_a_biased_estimate_fails(people):
    # Every fifth person is someone else whom the fields cannot tell apart.
    a = people.a.assign(id=people.a["id"].mask(people.a.index % 5 == 0, -1 - people.a["id"]))
    biased = fdrbench.estimate(a, people.b, people.fields, truth="id", thresholds=[0.1])
    assert failed(check(biased, max_bias=0.01)) == {"size of bias (limit)"}


def test_an_estimate_above_a_limit_fails(result):
    row = result.headline
    assert check(result, max_fdr=max(row["fdr"], row["true_fdr"]), min_links=int(row["links"]))
    assert "estimated FDR (limit)" in failed(check(result, max_fdr=0.99 * row["fdr"]))
    assert failed(check(result, max_fdr=0.005, min_links=int(row["links"]) + 1)) >= {
        "true FDR (limit)",
        "links (limit)",
    }


def test_what_cannot_be_checked_does_not_pass(estimate, baseline):
    assert failed(check(estimate(truth=None), baseline)) == {"labels"}
    before = baseline.read_text()
    outcome = check(estimate(linker=lambda a, b: a.iloc[:0]), baseline, update=True)
    assert failed(outcome) == {"run"} and "linked nothing" in str(outcome)
    assert not outcome.updated and baseline.read_text() == before


def test_mistakes_are_refused(result, tmp_path):
    with pytest.raises(InputError, match="nothing to check against"):
        check(result)
    with pytest.raises(InputError, match="no baseline at"):
        check(result, tmp_path / "absent.json")
    (tmp_path / "own.json").write_text("{}")
    with pytest.raises(InputError, match="not a baseline"):
        check(result, tmp_path / "own.json", update=True)


def test_assertions_explain_and_update(result, tmp_path, monkeypatch):
    with pytest.raises(AssertionError, match=r"FAIL  links \(limit\): \d+ against 9,999"):
        assert_within_limits(result, min_links=9999)
    monkeypatch.setenv(UPDATE_VARIABLE, "1")
    assert_matches_baseline(result, tmp_path / "new.json")
    assert check(result.save(tmp_path / "saved"), tmp_path / "new.json")


def test_the_command_exits_with_1_and_writes_junit(write_study, cli, tmp_path):
    write_study('linkers = "rule:link"')
    assert cli("check", "study.toml", "--baseline", "baseline.json", "--update").returncode == 0
    write_study('linkers = "rule:fail"')
    done = cli("check", "study.toml", "--baseline", "baseline.json", "--junit", "junit.xml")
    assert done.returncode == 1 and "no licence" in done.stdout and "was not run" in done.stdout
    suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
    assert suite.get("failures") == "2" == str(len(suite.findall("testcase/failure")))


@pytest.mark.xfail(strict=True, reason="Poor synthetic decoys do not bias the estimate, which rests on real ones")
def test_decoys_that_nothing_links_to_fail_on_bias(estimate):
    def strangers(records, size, rng):
        return records.sample(size, random_state=rng).assign(given_name="Qqq", surname="Xxx", town=records["town"][0])

    assert failed(check(estimate(synthesiser=strangers, thresholds=[0.1]), max_bias=0.01)) == {"size of bias (limit)"}


def test_a_doubtful_estimate_is_shown_as_such():
    files = fdrbench.simulate("weak", size_a=60, size_b=80, power=0.2)
    shown = repr(check(fdrbench.estimate(files.a, files.b, files.fields), max_fdr=0.99))
    assert "WARN" in shown and "Verdict: doubtful" in shown and shown.endswith("Passed. Doubtful estimates: 1.")


def test_a_doubling_from_one_percent_is_caught_with_three_repeats(tmp_path):
    files = fdrbench.simulate("names", size_a=4000, size_b=5000, power=0.5)
    scan = fdrbench.estimate(files.a, files.b, files.fields, truth="id", repeats=1).scan

    def at(true_fdr, seed):
        threshold = scan.loc[(scan["true_fdr"] - true_fdr).abs().idxmin(), "threshold"]
        return fdrbench.estimate(files.a, files.b, files.fields, thresholds=[threshold], repeats=3, seed=seed)

    check(at(0.009, 0), tmp_path / "baseline.json", update=True)
    assert check(at(0.009, 1), tmp_path / "baseline.json")
    assert failed(check(at(0.019, 1), tmp_path / "baseline.json")) == {"estimated FDR (baseline)"}


def test_a_tuned_configuration_is_checked(write_study, command, tmp_path):
    write_study('linkers = ["bipartite"]')
    assert command("tune", "study.toml", "--max-fdr", 0.2, "--out", "tuned").returncode == 0
    write_study('linkers = "rule:fail"')
    done = command("check", "study.toml", "--config", "tuned", "--max-fdr", 0.2)
    assert done.returncode == 0 and f"{fdrbench.load('tuned').winner['links']:,} links" in done.stdout


@pytest.mark.parametrize("name", ["a.csv", "study.toml", "rule.py"])
@pytest.mark.parametrize("options", [["--junit"], ["--update", "--baseline"]], ids=str)
def test_no_output_replaces_an_input_or_a_users_file(write_study, command, tmp_path, name, options):
    write_study()
    before = (tmp_path / name).read_bytes()
    assert command("check", "study.toml", "--max-fdr", 0.5, *options, name).returncode == 2
    assert (tmp_path / name).read_bytes() == before
