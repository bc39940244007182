"""Find a table's separator and header among its first rows, and name what makes it unreadable."""

import csv
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import StringIO
from itertools import islice
from typing import Any

from factive.errors import FactiveError
from factive.tables.cells import clean_cell
from factive.tables.columns import column_key

SPREADSHEET_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
SEPARATORS = ("\t", ";", ",", "|")  # of two that fit alike, the first
SAMPLE_ROWS = 60
SAMPLE_CHARACTERS = 1_000_000
MAX_CELL_CHARACTERS = 100_000_000  # a platform may put a whole session into one cell

TOO_LONG = "more cells than the header has. Put quotes around text that holds the separator."
UNCLOSED = "a quote is never closed. Close it, or get the whole file if this one is cut short."
CUT_SHORT = (
    "the file ends in the middle of this row. "
    "Get the whole file, or add a line break at the end if nothing is missing."
)


@dataclass(frozen=True)
class Layout:
    """Where a table starts. `lengths` are those of the first rows below the header."""

    position: int
    header: list[str]
    lengths: list[int]
    has_keys: bool
    separator: str = ","

    @property
    def has_columns(self) -> bool:
        return len(self.header) > 1 and self.lengths.count(1) <= len(self.lengths) / 2

    @property
    def fit(self) -> tuple[bool, ...]:
        """The right separator shows the required names, splits rows, and leaves no other behind."""
        unsplit = any(other in cell for cell in self.header for other in SEPARATORS)
        return self.has_keys, self.has_columns, bool(self.header), not unsplit

    def is_cut_short(self, last_length: int) -> bool:
        """Whether a last row that has no line end is shorter than rows of this table are."""
        others = self.lengths[:-1]
        return len(others) > 1 and last_length < min(*others, len(self.header))


def find_header(rows: list[list[str]], keys: Collection[str], separator: str = ",") -> Layout:
    """The first row with all of `keys`; failing that, the first that is not a title."""
    filled = [[column for column, cell in enumerate(row) if cell.strip()] for row in rows]
    used = [number for number, columns in enumerate(filled) if columns]
    if not used:
        return Layout(0, [], [], False, separator)
    keyed = [n for n in used if keys and set(keys) <= set(map(column_key, rows[n]))]
    if keyed:
        position = max(keyed, key=lambda n: len(filled[n]) > 1)
    else:
        usual = Counter(len(filled[n]) for n in reversed(used)).most_common(1)[0][0]
        # R leaves the first column, that of its row names, unnamed.
        position = next(n for n in used if len({0, *filled[n]}) >= 0.75 * usual)
    lengths = [len(rows[n]) for n in used if n > position]
    return Layout(position, [*map(clean_cell, rows[position])], lengths, bool(keyed), separator)


def split_rows(lines: Iterable[str], separator: str) -> Any:
    """The csv module's reader, allowing for very large cells."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def find_layout(start: str, keys: Collection[str], source: object) -> Layout:
    """The layout of the delimited text that begins with `start`."""
    if "\0" in start:
        raise _not_text(source)
    layouts = []
    for separator in SEPARATORS:
        if separator == "," or separator in start:
            rows = split_rows(StringIO(start, newline=""), separator)
            layouts.append(find_header(list(islice(rows, SAMPLE_ROWS)), keys, separator))
    best = max(layouts, key=lambda layout: layout.fit)
    # A table of one column has no separator to find.
    return (
        best
        if best.has_columns
        else max(layouts, key=lambda one: (one.has_keys, len(one.header), one.separator == ","))
    )


def empty_error(source: object) -> FactiveError:
    return FactiveError(f"{source} is empty. Give a table with a header and rows.")


@contextmanager
def reading(source: object) -> Iterator[None]:
    """Turn the ways in which opening and decoding a file fail into messages."""
    try:
        yield
    except OSError as error:
        raise FactiveError(f"Cannot read {source}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        raise _not_text(source) from error
    except csv.Error as error:
        raise FactiveError(f"{source} is not a table ({error}). Is it the right file?") from error


def _not_text(source: object) -> FactiveError:
    return FactiveError(f"{source} is not UTF-8 text. Save it as 'CSV UTF-8' or as .xlsx.")
