"""The same records give the same typed fields in every format."""

import datetime
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet
import pyreadstat
import pytest

import fdrbench
from fdrbench import InputError, Reading
from fdrbench.inputs.load import load_files

FIELDS = "surname:name,born:date,year,zip,weight:number"
TABLE = pd.DataFrame(
    {
        "id": ["9007199254740993", "9007199254740992", "3", "4"],
        "surname": ["Peña", "Na", None, "Null"],
        "born": pd.to_datetime(["1980-01-31", None, "1955-03-04", "2001-11-12"]),
        "year": [1950, 1960, None, 1950],
        "zip": ["01234", "20500", "01234", None],
        "weight": [1.1, 2.0, 3.25, None],
    }
)
WRITERS = {
    "csv": lambda table, path: table.to_csv(path),
    "parquet": lambda table, path: table.set_index("id").to_parquet(path),
    "xlsx": lambda table, path: table.to_excel(path, startrow=2, startcol=1, index=False),
    "dta": lambda table, path: table.astype({"weight": "float32"}).to_stata(path, version=118),
    "sav": pyreadstat.write_sav,
    "zsav": lambda table, path: pyreadstat.write_sav(table, path, compress=True),
    "xpt": pyreadstat.write_xport,
}


def assert_reads_as_the_table(source, **options):
    expected, _ = load_files(TABLE, TABLE, FIELDS)
    files, truth = load_files(TABLE, source, FIELDS, "id", Reading(**options))
    pd.testing.assert_frame_equal(files.b, expected.b)
    assert files.describe() == expected.describe()
    assert truth.a_row.tolist() == truth.b_row.tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("ending", WRITERS)
def test_a_file_of_each_format(tmp_path, ending):
    WRITERS[ending](TABLE, tmp_path / f"b.{ending}")
    assert_reads_as_the_table(tmp_path / f"b.{ending}")


@pytest.mark.parametrize("ending", ["xls", "xlsb", "ods"])
def test_workbooks_that_no_dependency_writes(ending):
    """These hold TABLE, as xlwt, pyxlsbwriter and odfpy wrote it."""
    assert_reads_as_the_table(Path(__file__).with_name("workbooks") / f"people.{ending}")


@pytest.mark.parametrize(
    "convert",
    [
        pa.Table.from_pandas,
        pl.from_pandas,
        lambda table: pl.from_pandas(table).cast({"surname": pl.Categorical, "born": pl.Date, "weight": pl.Float32}),
        lambda table: table.convert_dtypes(),
        lambda table: table.convert_dtypes(dtype_backend="pyarrow"),
        lambda table: table.astype("category"),
        lambda table: table.astype(object).set_axis([7, 7, 3, 1]),
        lambda table: table.assign(born=table["born"].dt.tz_localize("Asia/Tokyo")),
    ],
)
def test_a_table_of_each_library(convert):
    assert_reads_as_the_table(convert(TABLE))


def test_a_file_that_r_wrote(tmp_path):
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    TABLE.replace("Peña", "Pena").to_csv(tmp_path / "a.csv", index=False)
    script = (
        'x <- read.csv("a.csv", na.strings = "", colClasses = c(id = "character", zip = "character"));'
        'write.csv(x, "comma.csv"); write.csv2(x, "semicolon.csv"); write.table(x, "tab.tsv", sep = "\\t")'
    )
    subprocess.run(["Rscript", "-e", script], cwd=tmp_path, check=True)
    for name in ("comma.csv", "semicolon.csv", "tab.tsv"):
        files, _ = load_files(tmp_path / "a.csv", tmp_path / name, FIELDS)
        pd.testing.assert_frame_equal(files.a, files.b)


def test_long_integer_ids_survive_gaps(tmp_path):
    table = pa.table({"id": [2**53 + 1, 2**53, None], "x": [1, 2, 3]})
    pyarrow.parquet.write_table(table, tmp_path / "a.parquet")
    files, truth = load_files(tmp_path / "a.parquet", table, "x", "id", Reading(ids="id"))
    assert truth.a_row.tolist() == truth.b_row.tolist() == [0, 1]
    assert files.ids[0].tolist() == ["9007199254740993", "9007199254740992", None]


def test_the_sheet_with_the_fields_is_read_and_a_choice_is_never_guessed(tmp_path):
    path = tmp_path / "b.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"column": TABLE.columns, "meaning": "..."}).to_excel(book, sheet_name="Codebook")
        TABLE.to_excel(book, sheet_name="2020")
    assert_reads_as_the_table(path)
    with pd.ExcelWriter(path, mode="a") as book:
        TABLE.head(2).to_excel(book, sheet_name="2021")
    with pytest.raises(InputError, match="sheets '2020', '2021'; choose one with --sheet"):
        assert_reads_as_the_table(path)
    assert_reads_as_the_table(path, sheet=2020)
    assert_reads_as_the_table(path, sheet="2")
    with pytest.raises(InputError, match="no sheet 'Data'; choose from 'Codebook'"):
        assert_reads_as_the_table(path, sheet="Data")


def test_a_sheet_may_mix_types_in_a_column(tmp_path):
    book = openpyxl.Workbook()
    for row in (["born", "year"], [datetime.date(1980, 1, 31), 1950], [], ["31/01/1980", "1950 "], [19800131, "#N/A"]):
        book.active.append(row)
    book.save(tmp_path / "b.xlsx")
    files, _ = load_files(TABLE, tmp_path / "b.xlsx", "born:date,year")
    assert (files.b["born"] == "1980-01-31").all()
    np.testing.assert_array_equal(files.b["year"], [1950, 1950, np.nan])


@pytest.mark.parametrize(
    ("other", "other_labels", "expected"),
    [
        ([1, 2, 1], None, [1, 2, 1]),
        (["North", "South", "North"], None, ["North", "South", "North"]),
        ([1, 2, 1], {1: "Nord", 2: "Sud"}, [1, 2, 1]),
        ([2, 3, 2], {1: "East", 2: "North", 3: "South"}, ["North", "South", "North"]),
    ],
)
def test_value_labels_stand_in_where_the_codes_differ(tmp_path, other, other_labels, expected):
    for name, values, labels in (("a", [1, 2, 1], {1: "North", 2: "South"}), ("b", other, other_labels)):
        table = pd.DataFrame({"region": values})
        pyreadstat.write_dta(table, tmp_path / f"{name}.dta", variable_value_labels=labels and {"region": labels})
    files, _ = load_files(tmp_path / "a.dta", tmp_path / "b.dta", "region")
    assert files.a["region"].tolist() == files.b["region"].tolist() == expected


def test_the_missing_codes_of_spss_are_missing(tmp_path):
    table = pd.DataFrame({"year": [1950, 9999]})
    pyreadstat.write_sav(table, tmp_path / "b.sav", missing_ranges={"year": [9999]})
    assert load_files(TABLE, tmp_path / "b.sav", "year")[0].b["year"].isna().tolist() == [False, True]


def test_a_mistyped_column_is_suggested_from_those_that_were_not_read(tmp_path):
    TABLE.to_parquet(tmp_path / "b.parquet")
    with pytest.raises(InputError, match="File A has no column 'surnme'; did you mean 'surname'"):
        load_files(tmp_path / "b.parquet", TABLE, "year,surnme")


@pytest.mark.parametrize("ending", ["parquet", "xlsx", "dta", "sav", "sas7bdat", "csv.gz", "zip", "rds"])
def test_a_damaged_or_unknown_file_gets_a_clear_error(tmp_path, ending):
    (tmp_path / f"b.{ending}").write_text("surname\nSecret\n")
    with pytest.raises(InputError, match=r"File B \(.*\) (cannot be read as|is in a format)") as caught:
        load_files(TABLE, tmp_path / f"b.{ending}", "surname")
    assert "Secret" not in str(caught.value)


@pytest.mark.parametrize(("source", "message"), [("nowhere.csv", "is not a file"), ([1], "is a list")])
def test_what_is_no_table_is_refused(source, message):
    with pytest.raises(InputError, match=message):
        fdrbench.link(TABLE, source, "surname")


def test_a_csv_file_loads_no_other_format_library(tmp_path):
    TABLE.to_csv(tmp_path / "a.csv")
    script = (
        "import sys, fdrbench.inputs.load as f; f.load_files('a.csv', 'a.csv', 'surname'); "
        "assert not {'pyreadstat', 'python_calamine', 'polars', 'pyarrow.parquet', 'matplotlib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
