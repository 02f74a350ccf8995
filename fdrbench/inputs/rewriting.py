"""What users would otherwise rewrite a file for: recoding a column, and joining several columns into one field."""

from collections.abc import Mapping, Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fdrbench.core.errors import InputError
from fdrbench.core.fields import Kind
from fdrbench.inputs.columns import Tables, column_key, has_column
from fdrbench.inputs.reading import Reading
from fdrbench.inputs.texts import Texts
from fdrbench.inputs.values import missing_codes


def recoded(tables: Tables, recode: Mapping[str, Mapping[str, str]]) -> Tables:
    """The tables with old codes replaced by new ones, all at once. A name that ends in _a or _b means one file."""
    tables = dict(tables)
    for name, codes in recode.items():
        stems = {label: name.removesuffix(f"_{side}") for side, label in zip("ab", tables, strict=True)}
        found = {label: name for label in tables if has_column(tables[label], name)} or {
            label: stem for label, stem in stems.items() if has_column(tables[label], stem)
        }
        if not found:
            raise InputError(f"The recoding of {name!r} names no column in use; write it as in --recode sex:M=1,F=2.")
        replaced = 0
        for label, stem in found.items():
            table = tables[label] = tables[label].copy(deep=False)
            position = list(map(column_key, table.columns)).index(column_key(stem))
            texts = Texts.of(table.iloc[:, position], label).tidied()
            old = pc.index_in(pc.replace_substring_regex(texts.keys, r"\.0$", ""), pa.array(map(column_key, codes)))
            if old.null_count < len(old):
                new = pc.coalesce(pa.array(codes.values(), texts.values.type).take(old), texts.values)
                table.isetitem(position, _column(new.take(texts.codes)).array)
                replaced += 1
        if not replaced:
            raise InputError(
                f"Column {name!r} holds none of the codes to replace; write the old code first, as in M=1."
            )
    return tables


def joined(kind: Kind, columns: Sequence[pd.Series], label: str, reading: Reading) -> pd.Series:
    """One column that holds the values of several, with spaces between them."""
    if len(columns) == 1:
        return columns[0]
    texts = [Texts.of(column, label).tidied().without(missing_codes(reading, [column])) for column in columns]
    parts = [(each if kind in ("name", "text") else each.known).by_record for each in texts]
    if kind not in ("name", "text"):
        parts = [pc.replace_substring_regex(part, r"\.0+$", "") for part in parts]
    if kind == "date":
        # A blank part keeps its place, at the width of the others, so that the rest are still read as what they are.
        parts = [pc.if_else(pc.equal(part, ""), "0" * _width(part), part) for part in parts]
    whole = pc.binary_join_element_wise(*parts, pa.scalar(" ", parts[0].type))
    return _column(whole).rename("+".join(str(column.name) for column in columns))


def _width(part: pa.Array) -> int:
    return 4 if pc.any(pc.match_substring_regex(part, r"^[12]\d{3}$")).as_py() else 2


def _column(values: pa.Array) -> pd.Series:
    return pd.Series(pd.arrays.ArrowStringArray(pc.if_else(pc.equal(values, ""), None, values)))
