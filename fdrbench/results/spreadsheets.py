"""Keep text that looks like a formula from running when a saved table is opened in a spreadsheet.

Such text gains a leading apostrophe. So does text that would be mistaken for it, which makes the change reversible.
"""

import pyarrow as pa
import pyarrow.compute as pc

_FORMULA = r"'*\s*[-=+@\t\r]"
_NUMBER = r"^[-+]?\d+(\.\d+)?$"


def defused(table: pa.Table) -> pa.Table:
    """The table with an apostrophe before each formula, in its cells and its headings."""
    return _rewritten(table, f"^({_FORMULA})", r"'\1")


def restored(table: pa.Table) -> pa.Table:
    """Undo `defused`."""
    return _rewritten(table, f"^'({_FORMULA})", r"\1")


def _rewritten(table: pa.Table, pattern: str, replacement: str) -> pa.Table:
    def rewrite(column: pa.ChunkedArray) -> pa.ChunkedArray:
        column = column.cast(column.type.value_type) if pa.types.is_dictionary(column.type) else column
        if column.type not in (pa.string(), pa.large_string()):
            return column
        changed = pc.replace_substring_regex(column, pattern, replacement)
        return pc.if_else(pc.match_substring_regex(column, _NUMBER), column, changed)

    names = rewrite(pa.chunked_array([table.column_names], pa.string())).to_pylist()
    return pa.table(list(map(rewrite, table.columns)), names)
