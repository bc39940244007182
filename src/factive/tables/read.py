"""Read a CSV, TSV or spreadsheet into text cells, finding its separator and header."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from io import StringIO
from itertools import islice
from pathlib import Path

import pandas as pd

from factive.errors import FactiveError
from factive.files import PathLike
from factive.tables.cells import map_distinct, unescape_formula
from factive.tables.columns import KNOWN_COLUMNS, column_key, missing_columns_error

SPREADSHEET_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
SEPARATORS = (",", "\t", ";", "|")
HEADER_SEARCH_ROWS = 50
HEADER_SEARCH_CHARACTERS = 130_000  # under the csv module's limit for one field
CHUNK_ROWS = 200_000


@dataclass(frozen=True)
class _Header:
    position: int
    cells: list[str]
    # How well it fits: the number of required columns in it, then its width.
    fit: tuple[int, int]


def read_table(
    path: PathLike, required: Sequence[str] = (), columns: Mapping[str, str] | None = None
) -> pd.DataFrame:
    """Read a table with every cell as text, so that the ids `007` and `NA` stay what they are.

    `required` columns must be present, and `columns` maps our name for a column to the file's.
    Headers match whatever their case and spacing. A title above the header and empty rows are
    skipped. The index is the row's number in a spreadsheet, and `attrs["source"]` the file.
    """
    table = pd.concat(stream_table(path, required, columns))
    unnamed = [name for name in table if name.startswith("unnamed_") and table[name].eq("").all()]
    table = table.drop(columns=unnamed)
    table.attrs["source"] = str(path)
    return table


def stream_table(
    path: PathLike,
    required: Sequence[str] = (),
    columns: Mapping[str, str] | None = None,
    chunk_rows: int = CHUNK_ROWS,
) -> Iterator[pd.DataFrame]:
    """Yield what `read_table` reads in chunks, for a CSV or TSV file in constant memory."""
    file = Path(path)
    spelling = {name: name for name in (*required, *KNOWN_COLUMNS)} | dict(columns or {})
    needed = [spelling[name] for name in dict.fromkeys([*required, *(columns or {})])]
    keys = {column_key(name) for name in needed}
    try:
        if file.suffix.lower() in SPREADSHEET_SUFFIXES:
            header, chunks = _open_spreadsheet(file, keys)
        else:
            header, chunks = _open_text(file, keys, chunk_rows)
        present = {column_key(cell) for cell in header.cells}
        if missing := [name for name in needed if column_key(name) not in present]:
            raise missing_columns_error(str(path), missing, filter(None, header.cells))
        names = _name_columns(header.cells, spelling, needed, file)
        rows = 0
        for chunk in chunks:
            tidy = _tidy(chunk, header, names, file)
            rows += len(tidy)
            if len(tidy):
                yield tidy
        if not rows:
            raise FactiveError(f"{path} has a header but no rows. Is it the right file?")
    except OSError as error:
        raise FactiveError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        raise FactiveError(
            f"{path} is not UTF-8 text. Save it as 'CSV UTF-8' or as .xlsx."
        ) from error
    except (pd.errors.ParserError, csv.Error) as error:
        raise _malformed(file, str(error)) from error


def _malformed(file: Path, detail: str) -> FactiveError:
    if ragged := re.search(r"in line (\d+), saw", detail):
        return FactiveError(
            f"{file}, row {ragged[1]}: more cells than the header has. "
            "Put quotes around text that holds the separator."
        )
    if unclosed := re.search(r"starting at row (\d+)", detail):
        return FactiveError(
            f"{file}, row {int(unclosed[1]) + 1}: a quote is never closed. "
            "Close it, or get the whole file if this one is cut short."
        )
    return FactiveError(f"{file} is not a table ({detail.strip()}). Give a CSV, TSV or .xlsx file.")


def _find_header(rows: list[list[str]], keys: Collection[str]) -> _Header:
    """The first row with the most required names; failing those, the first that is not a title."""
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if not any(widths):
        return _Header(0, [], (-1, 0))
    found = [len({column_key(cell) for cell in row} & set(keys)) for row in rows]
    if any(found):
        position = max(range(len(rows)), key=lambda row: (found[row], widths[row] > 1))
    else:
        usual = Counter(filter(None, widths)).most_common(1)[0][0]
        position = next(row for row, width in enumerate(widths) if width > usual / 2)
    cells = [unescape_formula(cell.strip()) for cell in rows[position]]
    return _Header(position, cells, (found[position], widths[position]))


def _open_text(
    file: Path, keys: Collection[str], chunk_rows: int
) -> tuple[_Header, Iterator[pd.DataFrame]]:
    with file.open(encoding="utf-8-sig", newline="") as text:
        start = text.read(HEADER_SEARCH_CHARACTERS)
    if "\0" in start:
        raise FactiveError(f"{file} is not UTF-8 text. Save it as 'CSV UTF-8' or as .xlsx.")

    def header_with(separator: str) -> _Header:
        rows = csv.reader(StringIO(start, newline=""), delimiter=separator, skipinitialspace=True)
        return _find_header(list(islice(rows, HEADER_SEARCH_ROWS)), keys)

    separator = max(SEPARATORS, key=lambda candidate: header_with(candidate).fit)
    header = header_with(separator)
    if not header.cells:
        raise FactiveError(f"{file} is empty. Give a table with a header and rows.")

    def chunks() -> Iterator[pd.DataFrame]:
        with pd.read_csv(
            file,
            sep=separator,
            encoding="utf-8-sig",
            compression=None,
            # One column to spare takes a trailing separator, and shows a row that is too long.
            names=range(len(header.cells) + 1),
            index_col=False,
            skiprows=header.position,
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            chunksize=chunk_rows,
        ) as reader:
            for chunk in reader:
                yield chunk.set_axis(chunk.index + header.position + 1)

    return header, chunks()


def _open_spreadsheet(file: Path, keys: Collection[str]) -> tuple[_Header, Iterator[pd.DataFrame]]:
    from python_calamine import CalamineError

    try:
        sheets = pd.read_excel(
            file, sheet_name=None, header=None, dtype=str, na_filter=False, engine="calamine"
        )
    except CalamineError as error:
        raise FactiveError(
            f"{file} is not a readable spreadsheet ({error}). Save it again as .xlsx or CSV."
        ) from error
    headers = {
        name: _find_header(sheet.head(HEADER_SEARCH_ROWS).to_numpy().tolist(), keys)
        for name, sheet in sheets.items()
    }
    fitting = [name for name, header in headers.items() if header.fit[0] == len(keys)]
    if len(fitting) > 1:
        raise FactiveError(
            f"{file} has several sheets that could be the table ({', '.join(fitting)}). "
            "Save the one you mean as a file of its own."
        )
    name = max(headers, key=lambda sheet: headers[sheet].fit)
    if not headers[name].cells:
        raise FactiveError(f"{file} is empty. Give a table with a header and rows.")
    sheet = sheets[name].iloc[headers[name].position :]
    return headers[name], iter([sheet.set_axis(sheet.index + 1)])


def _name_columns(
    cells: list[str], spelling: Mapping[str, str], needed: list[str], file: Path
) -> list[str]:
    """Give columns that factive knows their standard names, and leave the rest as typed."""
    renamed_first = sorted(spelling, key=lambda name: spelling[name] != name)
    ours = {column_key(spelling[name]): name for name in renamed_first}
    keys = [column_key(cell) for cell in cells]
    for name in needed:
        if keys.count(column_key(name)) > 1:
            raise FactiveError(f"{file} has two columns named {name!r}. Rename or remove one.")
    names: dict[str, None] = {}
    for position, (cell, key) in enumerate(zip(cells, keys, strict=True), 1):
        # A column whose name the user gave to another one steps aside.
        displaced = key in spelling and key not in ours
        name = ours.get(key, cell) or f"unnamed_{position}"
        names[f"{name}_{position}" if displaced or name in names else name] = None
    return list(names)


def _tidy(chunk: pd.DataFrame, header: _Header, names: list[str], file: Path) -> pd.DataFrame:
    """Trim cells, and drop empty rows and the header, which joined files repeat."""
    cells = pd.DataFrame(
        {
            position: map_distinct(chunk[position], lambda c: unescape_formula(c.strip()), str)
            for position in chunk.columns
        }
    )
    text = cells.to_numpy(dtype=object)
    overflow = (text[:, len(names) :] != "").any(axis=1)
    if overflow.any():
        raise _malformed(file, f"in line {cells.index[overflow][0]}, saw")
    text = text[:, : len(names)]
    keep = (text != "").any(axis=1) & (text != header.cells).any(axis=1)
    table = cells.iloc[keep, : len(names)].set_axis(names, axis="columns")
    table.attrs["source"] = str(file)
    return table
