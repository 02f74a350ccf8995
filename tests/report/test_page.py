"""The page of an estimate, as text and in a browser."""

import re
import shutil
import subprocess
import sys
from dataclasses import replace
from functools import partial

import pandas as pd
import pytest

import fdrbench
from fdrbench.api import rebuild_report
from fdrbench.report.estimate_page import estimate_page
from fdrbench.report.sentences import answer, statement
from fdrbench.studies.comparison import compare
from fdrbench.studies.tuning import tune

AWKWARD = ["</script><img src=x onerror=\"document.title='ran'\">", "{{ 7 * 7 }} $\\frac$ '); DROP TABLE t;--"]


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on PATH")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


def open_page(browser, path, width=1100):
    """The page, and the list of its script errors and requests."""
    page, events = browser.new_page(viewport={"width": width, "height": 800}), []
    page.on("pageerror", events.append)
    page.on("console", events.append)
    page.on("request", lambda request: request.url == path.as_uri() or events.append(request))
    page.goto(path.as_uri())
    return page, events


def fixed(**columns):
    return lambda a, b: pd.DataFrame(columns)


@pytest.mark.parametrize("width", [360, 1280])
def test_the_slider_updates_the_answer_at_any_width(browser, tmp_path, result, width):
    page, events = open_page(browser, result.save(tmp_path) / "report.html", width)
    assert page.inner_text("#answer") == repr(result)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    places = set()
    for key, row in (("End", result.scan.iloc[0]), ("Home", result.scan.iloc[-1])):
        page.press("#slider", key)
        assert page.inner_text("#answer") == f"{answer(row, 'probability')} {result.diagnose(row)}"
        assert statement(row, "probability", result.summary, result.diagnose(row)) in page.inner_text("#methods")
        assert page.locator("#checks tbody tr").count() == len(result.diagnose(row).checks)
        assert f"{900 - row['links']:,.0f} unlinked in file A" in page.inner_text(".flow")
        places.add(page.get_attribute("[data-place=curve]", "x1"))
    assert len(places) == 2
    assert events == []


def test_markup_in_names_and_options_stays_text(browser, tmp_path, people):
    names = dict(zip(("surname", "town"), AWKWARD, strict=True))
    a, b = (table.rename(columns=names) for table in (people.a, people.b))
    fields = [fdrbench.Field(names.get(field.name, field.name), field.kind) for field in people.fields]
    result = fdrbench.estimate(a, b, fields, repeats=1)
    result.summary["model"][AWKWARD[0]] = result.summary["settings"]["linker_options"]["x"] = AWKWARD[0]
    page, events = open_page(browser, result.save(tmp_path) / "report.html", 360)
    assert all(name in page.inner_text("#methods") for name in AWKWARD)
    assert (page.locator("img").count(), page.title(), events) == (0, "False links in this linkage", [])
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize("study", [compare, partial(tune, max_fdr=0.5)])
def test_the_pages_of_studies_are_rebuilt_and_fit_a_phone(browser, tmp_path, people, study):
    data = {"name": AWKWARD[1], "a": people.a, "b": people.b, "fields": list(map(str, people.fields))}
    linkers = [{"name": "fs", "label": AWKWARD[0]}]
    out = study({"data": [data], "linkers": linkers, "repeats": 2, "store": False}).save(tmp_path / "out")
    (out / "report.html").unlink()
    report, *figures = rebuild_report(out, ["svg"])
    page, events = open_page(browser, report, 360)
    assert AWKWARD[0] in page.inner_text("main")
    assert (page.locator("img").count(), page.locator("svg.chart").count(), events) == (0, len(figures), [])
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_page_opens_with_the_answer_and_holds_no_value(people, result):
    page = estimate_page(result)
    text = re.sub(r"<style>.*?</style>|<[^>]+>", "", page.partition("<body")[2], flags=re.S)
    assert text.index(answer(result.headline, "probability")) < 100
    assert all(part in text for part in ("RECORD items 6.3 and 12.3", "Robach", "one edit", "unlinked in file B"))
    cited = {"Benchimol", "Guttmann", "Robach", "Smeeth"}
    assert set(re.findall(r"\w{6,}", page)) & set(people.a["surname"]) <= cited
    assert not re.search(r"https?:|src=", page)


def test_the_page_opens_at_the_target_or_says_that_it_is_out_of_reach(result):
    row = result.choose(0.5)
    assert f'<span data-live="answer">{answer(row, "probability")}' in estimate_page(replace(result, max_fdr=0.5))
    assert "No set of links can be shown" in estimate_page(replace(result, max_fdr=1e-9))


@pytest.mark.parametrize(
    ("linker", "expected"),
    [
        (fixed(a_row=[], b_row=[], probability=[]), "the false discovery rate is undefined"),
        (fixed(a_row=[0], b_row=[0], probability=[1.0]), "does not report its weights"),
        (fixed(a_row=[0, 0, 1], b_row=[0, 1, 2], weight=[-3.5, 12, 40]), "with a weight of at least"),
    ],
)
def test_unusual_linkers_get_a_page_and_figures(tmp_path, people, linker, expected):
    result = fdrbench.estimate(people.a, people.b, people.fields, linker, truth="id", repeats=1)
    saved = (result.save(tmp_path, max_fdr=0.1) / "report.html").read_text(encoding="utf-8")
    assert expected in saved
    assert not re.search(r"\bnan\b", saved + result._repr_html_(), flags=re.I)
    rebuild_report(tmp_path, ["svg"])
    assert (tmp_path / "report.html").read_text(encoding="utf-8") == saved


def test_the_report_command_rebuilds_the_page_and_exports_figures(command, tmp_path, result):
    out = result.save(tmp_path / "out", max_fdr=0.5)
    page = (out / "report.html").read_bytes()
    (out / "report.html").write_text("damaged")
    done = command("report", "out", "--figures", "png,SVG,pdf")
    assert done.returncode == 0, done.stderr
    assert (out / "report.html").read_bytes() == page
    for ending, start in (("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")):
        assert all(
            (out / f"{name}.{ending}").read_bytes().startswith(start) for name in ("curve", "scores", "accuracy")
        )
    pd.testing.assert_frame_equal(fdrbench.load(out).curve, result.curve)
    result.save(out)
    assert not list(out.glob("*.png")), "figures of earlier results would mislead"


def test_bad_requests_for_a_report(tmp_path, result):
    with pytest.raises(fdrbench.InputError, match="holds no saved"):
        rebuild_report(tmp_path)
    with pytest.raises(fdrbench.InputError, match="Unknown figure format 'gif'; choose from png, svg, pdf"):
        rebuild_report(result.save(tmp_path), ["gif"])


def test_saving_does_not_load_matplotlib(tmp_path, result):
    result.save(tmp_path)
    script = "import sys, fdrbench; fdrbench.load('.').save('.'); assert 'matplotlib' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
