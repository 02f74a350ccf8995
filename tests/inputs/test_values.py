"""One value is one value, across files and spellings."""

import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fdrbench
from fdrbench import InputError, Reading
from fdrbench.inputs.load import load_files
from fdrbench.inputs.profile import profile
from fdrbench.inputs.values import harmonise

DAY = pd.Timestamp("1980-01-31")


def typed(a, b, kind="exact", **options):
    columns = {"File A": pd.Series(a, name="x"), "File B": pd.Series(b, name="x")}
    both = harmonise(kind, columns, Reading(**options)).columns()
    assert both[0].dtype == both[1].dtype
    return [[None if pd.isna(value) else value for value in column] for column in both]


@pytest.mark.parametrize("kind", ["exact", "number"])
@pytest.mark.parametrize("year", [1950, 1950.0, "1950", " 1950.0 ", "1950,0", "1.95e+03", "1 950", "1,950.00"])
def test_spellings_of_a_number(kind, year):
    assert typed([1950], [year], kind) == [[1950], [1950]]


@pytest.mark.parametrize(
    "date",
    [
        *(19800131, 19800131.0, "19800131", "31011980", "1980-01-31", "1980/1/31", "1980-01-31T00:00:00Z"),
        *("31/01/1980", "1/31/1980", "31.1.1980", "31jan1980", "31-JAN-1980", "31JAN1980:00:00:00"),
        *("31 January 1980", "Jan 31, 1980", "1/31/1980 0:00", datetime.date(1980, 1, 31), DAY),
    ],
)
@pytest.mark.parametrize("kind", ["exact", "date"])
def test_spellings_of_a_date(kind, date):
    assert typed(["1980-01-31"], [date], kind) == [[DAY], [DAY]]


def test_a_date_field_drops_the_time_and_an_exact_field_keeps_it():
    times = ["1980-01-31 08:00:00", "1980-01-31 23:59:00"]
    assert typed(times, pd.to_datetime(times), "date") == [[DAY, DAY]] * 2
    assert typed(times, pd.to_datetime(times)) == [times] * 2


def test_day_and_month_get_a_question_unless_the_same_file_settles_them():
    with pytest.raises(InputError, match=r"File B has a value whose day and month.*--date-format dmy"):
        typed(["31/01/1980", "01/02/1980"], ["01/02/1980"], "date")
    a, b = typed(["31/01/1980", "01/02/1980"], ["01/31/1980", "02/01/1980"], "date")
    assert a == b == [DAY, pd.Timestamp("1980-02-01")]
    assert typed(["01/02/1980"], ["02/01/1980"], "date", date_format="dmy=mdy") == [[pd.Timestamp("1980-02-01")]] * 2


@pytest.mark.parametrize("evidence", [["13/01/1980"], ["13/01/1980", "01/13/1980"] * 20])
def test_a_slip_or_a_mixture_settles_nothing(evidence):
    with pytest.raises(InputError, match="either way round"):
        typed([DAY], ["03/01/1980"] * 50 + evidence, "date")


@pytest.mark.parametrize(
    ("value", "options", "message"),
    [
        ("31/01/80", {}, "two digits for the year"),
        ("31-Jan-80", {}, "two digits for the year"),
        (29251, {}, "--date-format excel"),
        ("unknown", {}, "cannot be read as dates.*--missing"),
        ("31/01/1980", {"date_format": "mdy"}, "cannot be read as dates"),
    ],
)
def test_what_is_no_date_is_refused_with_the_cause(value, options, message):
    with pytest.raises(InputError, match=message):
        typed([DAY], [value], "date", **options)


def test_excel_day_numbers_on_request():
    assert typed([DAY], [29251, "29251.5", "NA"], "date", date_format="excel")[1] == [DAY, DAY, None]


def test_a_few_impossible_or_unreadable_dates_are_counted():
    a = pd.DataFrame({"born": ["19800131"] * 40 + ["19800231", "1980023", "0000-00-00"]})
    found = profile(a, a.head(40), "born:date")
    assert found.table[["present", "partial", "unreadable"]].to_numpy().tolist() == [[41, 1, 1], [40, 0, 0]]
    assert "not dates count as missing (1)" in repr(found)


def test_decimal_marks_follow_the_column_or_get_a_question():
    assert typed(["1.234,5", "1.234", "1,234"], ["1,234.5", "1,234", "1.234"], "number") == [[1234.5, 1234, 1.234]] * 2
    with pytest.raises(InputError, match=r"decimals or thousands.*--decimal"):
        typed([1.234], ["1,234"], "number")
    assert typed([1.234], ["1,234"], "number", decimal=",") == [[1.234], [1.234]]
    assert typed([1234], ["1,234"], "number", decimal=".") == [[1234], [1234]]


def test_points_that_could_mark_thousands_get_a_question_if_the_other_file_has_thousands():
    with pytest.raises(InputError, match=r"File B has a value whose point could mark.*--decimal"):
        typed([58865, 950], ["58.865", "950"], "number")
    assert typed([58865, 950], ["58.865", "950"], "number", decimal=",") == [[58865, 950]] * 2
    assert typed([3, 4], ["3.125", "4"], "number")[1] == [3.125, 4]


def test_codes_that_differ_in_a_last_zero_stay_apart_if_both_files_tell_them_apart():
    codes = ["250.1", "250.10", "250.0", "250"]
    assert typed(codes, [*codes, "NA"]) == [codes, [*codes, None]]
    assert typed(codes, [250.1]) == [[250.1, 250.1, 250, 250], [250.1]]
    assert typed(codes, codes, "number")[0] == [250.1, 250.1, 250, 250]


def test_na_is_missing_among_numbers_and_a_name_among_names():
    assert typed(["1", "NA", ".", "NULL"], ["007", "NA"]) == [["1", None, None, None], ["007", None]]
    for kind in ("name", "exact"):
        assert typed(["Na", "Null", "Nan", ""], ["None", " "], kind) == [["Na", "Null", "Nan", None], ["None", None]]


def test_users_name_their_own_missing_codes():
    assert typed([-9.0, 9.0], ["-9.0", "Unknown", "9"], "number", missing="-9,unknown") == [[None, 9], [None, None, 9]]
    assert typed([9, 8], [9, 8], missing=["X:9", "other:8"]) == [[None, 8]] * 2
    assert typed(["NA", "Na"], ["Li"], "name", missing="NA")[0] == [None, "Na"]
    assert typed(["01/01/1900", "31/01/1980"], [19000101], "date", missing="1900-01-01") == [[None, DAY], [None]]


def test_leading_zeros_and_long_codes_survive():
    assert typed(["007", "7", "07"], ["7"]) == [["007", "7", "07"], ["7"]]
    assert typed([2**60, 2**60 + 1], [str(2**60 + 1)]) == [[str(2**60), str(2**60 + 1)], [str(2**60 + 1)]]
    assert typed([-(2**60)], [1 - 2**60]) == [[str(-(2**60))], [str(1 - 2**60)]]
    assert typed(["01234", "20500"], [1234.0, 20500.0, np.nan])[1] == ["01234", "20500", None]


@pytest.mark.parametrize("code", ["1.23457E+17", float(2**60)])
def test_rounded_codes_are_refused(code):
    with pytest.raises(InputError, match="last digits were rounded away"):
        typed([str(2**60)], [code])


def test_text_among_numbers_is_refused_without_being_quoted():
    with pytest.raises(InputError, match="a value that cannot be read as numbers, first in record 2") as caught:
        typed([1], ["1", "Secret"], "number")
    assert "Secret" not in str(caught.value)


def test_mixed_letter_case_becomes_one_case_for_every_value():
    a, b = typed(["Smith", "Smith", "O\u2019Neil", "Weiß"], ["SMITH", "SMYTH", "o'neil", "WEISS"], "name")
    assert (a, b) == (["Smith", "Smith", "O'Neil", "Weiß"], ["Smith", "Smyth", "O'Neil", "Weiß"])
    assert typed(["McKay", "de Wit"], ["McKay"], "name") == [["McKay", "de Wit"], ["McKay"]]


def test_an_upper_case_file_gives_the_same_estimate(people, result):
    shouted = people.b.assign(**{name: people.b[name].str.upper() + " " for name in ("given_name", "surname")})
    again = fdrbench.estimate(people.a, shouted, people.fields, truth="id", repeats=4)
    pd.testing.assert_frame_equal(again.curve, result.curve)


@pytest.mark.parametrize("preset", ["weak", "names", "nltcs"])
def test_typed_frames_load_unchanged(preset):
    made = fdrbench.simulate(preset, size_a=300, size_b=400)
    files, _ = load_files(made.a, made.b, made.fields)
    again, _ = load_files(files.a, files.b, files.fields)
    pd.testing.assert_frame_equal(again.a, files.a)
    pd.testing.assert_frame_equal(again.b, files.b)
    assert set(map(str, files.a.dtypes)) <= {"int64", "float64", "datetime64[s]", "object"}


@given(st.lists(st.floats(-1e30, 1e30) | st.integers(-(10**15), 10**15).map(float), min_size=1, max_size=6))
def test_any_number_survives_being_written(values):
    assert typed(values, list(map(repr, values)), "number") == [values, values]


@given(
    st.lists(st.dates(datetime.date(1500, 1, 1), datetime.date(2999, 1, 1)), min_size=1, max_size=6),
    st.sampled_from(["%Y%m%d", "%d/%m/%Y", "%d%b%Y", "%Y-%m-%d"]),
)
def test_any_date_survives_being_written(dates, form):
    a, b = typed(dates, [date.strftime(form) for date in dates], "date", date_format="dmy")
    assert [day.date() for day in a] == [day.date() for day in b] == dates


@pytest.mark.parametrize("options", [{"date_format": "ymd"}, {"decimal": ";"}, {"encoding": "utf-8=klingon"}])
def test_an_unknown_option_value_is_refused(options):
    with pytest.raises(InputError, match="Unknown"):
        Reading(**options)
