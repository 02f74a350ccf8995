"""Any program that reads two CSV files and writes pairs."""

import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pydantic

from fdrbench.core.errors import InputError, PluginError
from fdrbench.plugins.contracts import Linker, Options
from fdrbench.plugins.exchange import ROWS, check_names, numbered, read_pairs

_FILES = ("a", "b", "pairs")
_PLACEHOLDER = re.compile(r"\{(a|b|pairs|seed)\}")


def _words(command: object) -> object:
    if not isinstance(command, str):
        return command
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32":
        # Backslashes and apostrophes are part of paths there.
        lexer.escape, lexer.quotes = "", '"'
    return list(lexer)


class CommandOptions(Options):
    #: The program and its arguments, where {a}, {b}, {pairs} and {seed} are filled in. No shell reads them.
    command: Annotated[list[str | Path], pydantic.BeforeValidator(_words), pydantic.Field(min_length=1)]
    #: Show what the program prints, which may include field values.
    verbose: bool = False


class Command(Linker[CommandOptions]):
    """Any program that reads two CSV files and writes pairs, such as a Stata, SAS or SQL script."""

    options_model = CommandOptions
    # A worker ends the program, and clears the records away, however the harness ends.
    isolated = True

    def check_options(self) -> None:
        check_names(self.fields)
        self._words = list(map(str, self.options.command))
        if shutil.which(self._words[0]) is None:
            raise InputError(f"There is no program {self._words[0]!r}; give its full path, or put it on the PATH.")
        if not set(_FILES) & set(_PLACEHOLDER.findall(" ".join(self._words))):
            self._words += [f"{{{name}}}" for name in _FILES]

    def __call__(self, a: pd.DataFrame, b: pd.DataFrame) -> pd.DataFrame:
        with tempfile.TemporaryDirectory(prefix="fdrbench-") as folder:
            paths = {name: Path(folder, f"{name}.csv") for name in _FILES}
            for name, column, frame in zip("ab", ROWS, (a, b), strict=True):
                pyarrow.csv.write_csv(pa.Table.from_pandas(numbered(frame, column)), paths[name])
            values = {"seed": self.seed, **paths}
            words = [_PLACEHOLDER.sub(lambda found: str(values[found[1]]), word) for word in self._words]
            output = None if self.options.verbose else subprocess.DEVNULL
            status = subprocess.call(words, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
            if status or not paths["pairs"].exists():
                problem = f"ended with exit status {status}" if status else "wrote no file of pairs"
                raise PluginError(f"The program {words[0]!r} {problem}; set verbose=true to see what it prints.")
            try:
                return read_pairs(paths["pairs"])
            except InputError as error:
                raise PluginError(f"The program {words[0]!r} wrote pairs that cannot be read. {error}") from None
