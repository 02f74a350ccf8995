"""The bridge to R, which needs R and rpy2 but no package from CRAN."""

import pandas as pd
import pytest
from fdrbench_adapters.r import RFunction
from plugins.compare import assert_same_pairs

import fdrbench
from fdrbench import PluginError
from fdrbench.harness.conformance import check_linker
from fdrbench.plugins.registry import make_linker

JOIN = """
link <- function(a, b) {
  pairs <- merge(na.omit(cbind(a, a_row = seq_len(nrow(a)))), cbind(b, b_row = seq_len(nrow(b))))
  print(head(a))
  data.frame(a_row = pairs$a_row, b_row = pairs$b_row, weight = 1L)
}
"""


@pytest.fixture
def script(need, tmp_path):
    need("r")

    def write(code, **options):
        (tmp_path / "my script's.R").write_text(code, encoding="utf-8")
        return {"script": tmp_path / "my script's.R", **options}

    return write


def test_it_conforms(script):
    check_linker("r", script(JOIN))


def test_code_in_names_and_values_stays_text_and_nothing_is_printed(script, hostile, capfd, temporary):
    assert_same_pairs(fdrbench.link(*hostile, "r", linker_options=script(JOIN)), fdrbench.link(*hostile, "exact"))
    assert capfd.readouterr() == ("", "")
    assert not list(temporary.iterdir())


def test_types_missing_values_and_options_cross_as_values(script):
    code = r"""
    check <- function(a, b, text, cuts, nested) {
      stopifnot(
        identical(a$name, c("Zo\u00eb", NA, "NA")),
        identical(a$born, as.Date(c("1899-12-31", NA, "2001-02-03"))),
        identical(a$code, c(3e9, NA, 1)),
        identical(text, '"); stop("run'), identical(cuts, c(1, 2.5)), identical(nested, list(on = TRUE, off = NULL))
      )
      data.frame(a_row = 3L, b_row = 1L, probability = 0.25)
    }
    """
    frame = pd.DataFrame(
        {"name": ["Zoë", None, "NA"], "born": ["1899-12-31", None, "2001-02-03"], "code": [3e9, None, 1]}
    )
    arguments = {"text": '"); stop("run', "cuts": [1, 2.5], "nested": {"on": True, "off": None}}
    options = script(code, function="check", arguments=arguments)
    links = fdrbench.link(frame, frame, "name,born:date,code", "r", linker_options=options)
    assert links.to_dict("records") == [{"a_row": 2, "b_row": 0, "probability": 0.25}]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("data.frame(a_row = 1, b_row = 1, weight = NA_integer_)", "NaN, infinite or non-numeric values in 'weight'"),
        ('stop("cannot read ", na.omit(a$surname)[1])', "RError: cannot read <value>"),
        ("library(absentPackage)", r'install\.packages\("absentPackage"\)'),
        ("write.csv(a, tempfile()); tools::pskill(Sys.getpid(), tools::SIGKILL)", "crashed"),
        ("write.csv(a, tempfile()); repeat {}", "time limit"),
    ],
)
def test_a_failure_a_crash_or_a_hang_is_an_error_and_leaves_no_records(script, small, temporary, body, message):
    options, limit = script(f"link <- function(a, b) {{ {body} }}"), 2 if "repeat" in body else None
    with pytest.raises(PluginError, match=message):
        fdrbench.link(small.a, small.b, small.fields, "r", linker_options=options, time_limit=limit)
    assert not list(temporary.iterdir())


def test_a_missing_or_old_package_is_answered_with_its_command(script, small):
    class Needy(RFunction):
        r_packages = {"stats": "4.0", "utils": "99", "absentPackage": "0"}  # noqa: RUF012

    with pytest.raises(PluginError, match=r'run: install.packages\("utils"\); install.packages\("absentPackage"\)$'):
        make_linker(Needy, small.fields, script(JOIN), 0)
