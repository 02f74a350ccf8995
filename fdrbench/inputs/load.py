"""From the user's two sources to typed files and labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from fdrbench.core.errors import InputError, raise_together
from fdrbench.core.fields import Field, FieldsLike, parse_fields
from fdrbench.core.files import Files, Given
from fdrbench.inputs.columns import Tables, column_key, column_keys, find_parts, names_in
from fdrbench.inputs.given import given_columns
from fdrbench.inputs.header import SKIPPED
from fdrbench.inputs.ids import read_ids, read_people
from fdrbench.inputs.read import Source, read_tables
from fdrbench.inputs.reading import Reading
from fdrbench.inputs.rewriting import joined, recoded
from fdrbench.inputs.truth import Truth, TruthLike, read_truth, truth_column
from fdrbench.inputs.usable import unusable
from fdrbench.inputs.values import harmonise


@dataclass(frozen=True)
class _Column:
    """One field, in A and in B."""

    field: Field
    typed: list[pd.Series]
    given: list[dict[str, pd.Series]]
    unreadable: list[int]


def load_files(
    a: Source, b: Source, fields: FieldsLike, truth: TruthLike = None, reading: Reading | None = None
) -> tuple[Files, Truth | None]:
    """Read and type the two files. Labels come back apart from them, so that no plugin can meet them."""
    parsed, reading = parse_fields(fields), reading or Reading()
    return type_files(needed_tables(a, b, parsed, truth, reading), parsed, truth, reading)


def needed_tables(a: Source, b: Source, fields: Sequence[Field], truth: TruthLike, reading: Reading) -> Tables:
    """Both files, with at least the columns that these arguments name."""
    names = [*(each.name for each in fields), *filter(None, (truth_column(truth), reading.ids, reading.person))]
    return read_tables(a, b, reading, names)


def type_files(
    tables: Tables, fields: Sequence[Field], truth: TruthLike, reading: Reading
) -> tuple[Files, Truth | None]:
    """`load_files`, on tables that are already read."""
    problems, columns = _misused_columns(tables, fields, truth_column(truth), reading), []
    rewritten = recoded(tables, reading.recode)
    for each in fields:
        try:
            columns.append(_column(each, rewritten, reading))
        except InputError as error:
            problems.append(str(error))
    a, b = (pd.DataFrame({each.field.name: each.typed[side] for each in columns}) for side in (0, 1))
    files = Files(
        a,
        b,
        tuple(each.field for each in columns),
        ids=read_ids(tables, reading.ids) if reading.ids else None,
        unreadable={each.field.name: each.unreadable for each in columns},
        originals=(_given(columns, 0), _given(columns, 1)),
        people=read_people(tables, reading.person, reading) if reading.person else (None, None),
        written=tuple(fields),
        skipped=[table.attrs.get(SKIPPED, {}) for table in tables.values()],
    )
    problems += filter(None, (unusable(each.field, each.typed, files.measures[each.field.name]) for each in columns))
    raise_together(problems)
    return files, read_truth(truth, tables, reading)


def _column(field: Field, tables: Tables, reading: Reading) -> _Column:
    """The field takes the name of its only column in A, or else in B, or else those of its parts in A."""
    parts = find_parts(tables, field.name)
    whole = {label: joined(field.kind, list(own.values()), label, reading) for label, own in parts.items()}
    typed, blanked = harmonise(field.kind, whole, reading), bool(reading.missing)
    in_a, in_b = parts.values()
    name = "_".join(in_b if len(in_b) == 1 < len(in_a) else in_a)
    if len(in_a) == len(in_b) == 1:
        given = [{name: column} for column in given_columns(list(whole.values()), typed, blanked)]
    else:
        given = [
            {
                part: given_columns([column], harmonise("exact", {label: column}, options), blanked)[0]
                for part, column in own.items()
            }
            for (label, own), options in zip(parts.items(), reading.per_file(), strict=True)
        ]
    return _Column(replace(field, name=name), typed.columns(), given, list(map(len, typed.unreadable)))


def _given(columns: Sequence[_Column], side: int) -> Given:
    fields = {name: each.field.name for each in columns for name in each.given[side]}
    records = pd.DataFrame({name: column for each in columns for name, column in each.given[side].items()})
    records.attrs = {}
    return Given(records, tuple(fields.values()))


def _misused_columns(tables: Tables, fields: Sequence[Field], truth: str | None, reading: Reading) -> list[str]:
    problems = []
    pairs = [names_in(tables, each.name) for each in fields]
    in_a = [a for a, _ in pairs]
    problems += [
        f"Column {a!r} of File A is in two fields; keep one." for a in dict.fromkeys(in_a) if in_a.count(a) > 1
    ]
    truths = names_in(tables, truth) if truth else ()
    if any(column_key(name) in column_keys([pair[side]]) for side, name in enumerate(truths) for pair in pairs):
        problems.append(f"The truth column {truth!r} is also a linking field; take it out of the fields.")
    known = {column_key(name) for table in tables.values() for name in table.columns}
    for code in reading.missing:
        name, colon, _ = code.partition(":")
        if colon and name.strip()[:1].isalpha() and column_key(name) not in known:
            problems.append(f"The missing code {code!r} names no column in use; write it as column:code.")
    return problems


def labelled_files(
    a: Source, b: Source, fields: FieldsLike, truth: TruthLike, reading: Reading | None
) -> tuple[Files, Truth]:
    files, labels = load_files(a, b, fields, truth, reading)
    return files, required(labels)


def required(truth: Truth | None) -> Truth:
    if not truth:
        raise InputError("This needs some known true pairs; give an id column or a table of pairs with --truth.")
    return truth
