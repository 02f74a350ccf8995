"""A text file, as people really save it, gives what the clean file gives, or a message that names the cause."""

import bz2
import gzip
import lzma
import unicodedata
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fdrbench import InputError, Reading
from fdrbench.inputs import formats
from fdrbench.inputs.load import load_files
from fdrbench.inputs.read import read_table

FIELDS = "surname:name,born:date,zip,weight:number"
HEADER = ["surname", "born", "zip", "weight"]
ROWS = [
    ["Müller", "1980-01-31", "01234", "3.5"],
    ["Na", "1975-12-02", "20500", "2.75"],
    ["Null", "1990-06-15", "01234", ""],
    ["de la Peña", "", "75001", "4"],
]
EXPECTED = pd.DataFrame(
    {
        "surname": pd.Series(["Müller", "Na", "Null", "de la Peña"], dtype=object),
        "born": np.array(["1980-01-31", "1975-12-02", "1990-06-15", "NaT"], "datetime64[s]"),
        "zip": pd.Series(["01234", "20500", "01234", "75001"], dtype=object),
        "weight": [3.5, 2.75, np.nan, 4],
    }
)


def text(delimiter=",", header=HEADER, rows=ROWS, end="\n"):
    return "".join(delimiter.join(row) + end for row in [header, *rows])


def quoted(rows):
    return [[f'"{cell}"' if cell else "NA" for cell in row] for row in rows]


CLEAN = text()
VARIANTS = {
    "clean": CLEAN,
    "tabs": text("\t"),
    "bars": text("|"),
    "semicolons and decimal commas": text(";").replace(".", ","),
    "quoted decimal commas": CLEAN.replace("3.5", '"3,5"').replace("2.75", '"2,75"'),
    "Excel's sep line": "sep=;\n" + text(";"),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": text(end="\r\n"),
    "CR": text(end="\r"),
    "no last newline": CLEAN.rstrip(),
    "title": "Births, by region\nExported today\n\n" + CLEAN,
    "padded title": "Births,,,\nExported:,today,,\n,,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\nNa", "\n\n,,,\n  \n,\nNa") + ",,,\n\n",
    "spaces after commas": text(", "),
    "spaces before quotes": text(", ", rows=[[f'"{cell}"' for cell in row] for row in ROWS]),
    "header case and spaces": text(header=[" SURNAME", "Born ", "Zip", "WEIGHT"]),
    "write.csv": text(
        header=['""', *quoted([HEADER])[0]], rows=quoted([[str(i), *row] for i, row in enumerate(ROWS, 1)])
    ),
    "write.table": text(rows=[[str(i), *row] for i, row in enumerate(ROWS, 1)]),
    "trailing delimiters": text(end=",\n"),
    "trailing delimiters on records": text(rows=[[*row, ""] for row in ROWS]),
    "trailing delimiter on the header": text(header=[*HEADER, ""]),
    "totals and a source": CLEAN + "Total,,,10.25\n,,,\nSource: registry,,,\n",
    "a row of units": text(rows=[["", "dd/mm/yyyy", "-", "kg"], *ROWS]),
    "units in brackets": text(rows=[["", "", "", "(stone)"], *ROWS]),
    "padding and wide digits": CLEAN.replace("Na", "Na\0").replace("20500", "\uff12\uff10500"),
    "joined exports": text(rows=[*ROWS[:2], HEADER, *ROWS[2:]]),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "stray and hard spaces": CLEAN.replace("de la ", " de\u00a0 la  "),
    "a line break in a cell": CLEAN.replace("de la Peña", '"de la\nPeña"'),
    "zeros kept from Excel": CLEAN.replace("01234", '="01234"'),
    "zeros lost in Excel": CLEAN.replace("01234", "1234"),
}


@pytest.fixture
def load(tmp_path):
    (tmp_path / "a.csv").write_bytes(CLEAN.encode())

    def load(content, name="b.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load_files(tmp_path / "a.csv", tmp_path / name, FIELDS, reading=Reading(**options))[0]

    return load


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_reads_as_the_clean_file(load, tmp_path, variant):
    files = load(VARIANTS[variant])
    pd.testing.assert_frame_equal(files.a, EXPECTED)
    pd.testing.assert_frame_equal(files.b, EXPECTED)
    names = [name.lower() for name in read_table(tmp_path / "b.csv", "File B").columns if name]
    assert names == HEADER, "the header is found without the fields' names, too"


@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files(load, ending, module):
    pd.testing.assert_frame_equal(load(module.compress(text("\t").encode()), f"b.tsv.{ending}").b, EXPECTED)


def test_a_zip_of_one_file(load, tmp_path):
    with zipfile.ZipFile(tmp_path / "made.zip", "w") as archive:
        archive.writestr("b.csv", CLEAN)
    pd.testing.assert_frame_equal(load((tmp_path / "made.zip").read_bytes(), "b.zip").b, EXPECTED)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_asked_for_and_then_read(load, encoding):
    with pytest.raises(InputError, match=r"File B .* is not utf-8 text.*--encoding"):
        load(CLEAN.encode(encoding))
    pd.testing.assert_frame_equal(load(CLEAN.encode(encoding), encoding=f"utf-8={encoding}").b, EXPECTED)


def test_a_bare_na_from_r_is_missing_but_a_quoted_one_is_a_name(load):
    content = text(header=quoted([HEADER])[0], rows=quoted([["NA", *ROWS[0][1:]], ["", *ROWS[1][1:]], *ROWS]))
    assert load(content).b["surname"].tolist()[:2] == ["Na", None]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no records"),
        (text(rows=[]), "has no records"),
        (text(rows=[[*row, "Secret"] for row in ROWS]), "4 columns, but line 2 has 5"),
        (CLEAN + "Secret,1980", "4 columns, but line 6 has 2"),
        ("Title\n" + CLEAN.replace("Null", "Secret, Jr"), "line 5 has 5"),
        (CLEAN.replace("2.75", '"2.75'), "stray quote.* on line 3"),
        (CLEAN.replace("Na", '"Secret').replace("de la", '"de la'), "stray quote.* on line 3"),
        (text(header=["Secret", *ROWS[0][1:]]), "first row looks like a record"),
        ("Secret,F\nJones,M\nLi,F\n", "first row looks like a record"),
        (CLEAN.replace("Null", "Secret" * 200), "over the limit of 1,000 characters, first in record 3"),
        (text(header=["surname", "born", "zip", "zip"]), "2 columns called 'zip'"),
        (text(header=["surnam", *HEADER[1:]]), "did you mean 'surnam'"),
    ],
)
def test_a_broken_file_is_refused_without_quoting_it(load, content, message):
    with pytest.raises(InputError, match=message) as caught:
        load(content)
    assert "Secret" not in str(caught.value)


def test_a_sparse_first_record_is_not_taken_for_units(tmp_path):
    (tmp_path / "t.csv").write_text("sex,age\nm,\nf,31\n")
    assert read_table(tmp_path / "t.csv", "File A")["sex"].tolist() == ["m", "f"]


def test_too_many_records_are_refused_with_the_remedy(load, monkeypatch):
    monkeypatch.setattr(formats, "MOST_RECORDS", 3)
    with pytest.raises(InputError, match=r"more than 3 records.*split both files"):
        load(CLEAN)


CELLS = st.text(st.sampled_from("ab1 ,;\t|\"'\n=é"), max_size=6).map(lambda cell: f"x{cell}x")


@given(st.lists(st.tuples(CELLS, CELLS, CELLS), min_size=1, max_size=5), st.sampled_from(",;\t|"))
def test_any_cells_survive_a_csv_file(tmp_path, rows, delimiter):
    pd.DataFrame(rows, columns=["p", "q", "r"]).to_csv(tmp_path / "t.csv", sep=delimiter, index=False)
    table = read_table(tmp_path / "t.csv", "File A", columns=["p", "q", "r"])
    assert list(table.itertuples(index=False, name=None)) == rows


def test_febrl_and_shiw(data):
    febrl, _ = load_files(data / "febrl4a.csv", data / "febrl4b.csv", "surname:name,postcode,date_of_birth:date")
    assert febrl.a.iloc[0].tolist() == ["neumann", "4223", pd.Timestamp("1915-11-11")]
    shiw, truth = load_files(data / "shiw2020.csv", data / "shiw2016.csv", "ANASCI,NASCREG", "ID")
    assert (len(shiw.a), len(shiw.b), len(truth)) == (14_917, 16_445, 6_430)
    assert shiw.a.dtypes.tolist() == [np.int64, np.float64]
