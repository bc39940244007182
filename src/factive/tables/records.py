"""Read a table row by row, for the very wide, ragged or tiny ones that platforms hand out."""

from collections.abc import Iterator, Sequence
from io import StringIO
from itertools import chain, zip_longest
from typing import TextIO

from factive.errors import FactiveError
from factive.tables import layout as layouts
from factive.tables.cells import clean_cell
from factive.tables.columns import column_key, missing_columns_error, name_columns


def stream_records(
    text: TextIO, source: str, marks: Sequence[str] = (), known: Sequence[str] = ()
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row's first line and its cells by column name, for text opened with newline="".

    A row that holds all of `marks` is a header, so joined tables may order their columns anew.
    Those columns and the `known` ones get that spelling, whatever their case and spacing.
    """
    start = text.read(layouts.SAMPLE_CHARACTERS) + text.readline()
    layout = layouts.find_layout(start, [*map(column_key, marks)], source)
    if not layout.header:
        raise layouts.empty_error(source)
    if marks and not layout.has_keys:
        raise missing_columns_error(f"{source}, line {layout.position + 1},", marks, layout.header)
    spelling = {name: name for name in (*marks, *known)}
    last_line = ""

    def lines() -> Iterator[str]:
        nonlocal last_line
        for last_line in chain(StringIO(start, newline=""), text):  # noqa: UP028
            yield last_line
        last_line = ""

    rows = layouts.split_rows(lines(), layout.separator)
    header, names = layout.header, name_columns(layout.header, spelling)
    # A last row is cut short if the others are longer. Mechanical Turk leaves out two cells.
    line, shortest = 1, 0
    for position, row in enumerate(rows):
        first, line = line, rows.line_num + 1
        # The csv module reads past the last line only in search of a closing quote.
        if not last_line:
            raise FactiveError(f"{source}, line {first}: {layouts.UNCLOSED}")
        cells = [cell and clean_cell(cell) for cell in row]
        if position <= layout.position or not any(cells) or cells == header:
            continue
        if marks and all(mark in cells for mark in marks):
            header, names = cells, name_columns(cells, spelling)
        elif any(cells[len(names) :]):
            raise FactiveError(f"{source}, line {first}: {layouts.TOO_LONG}")
        elif last_line[-1] not in "\r\n" and len(cells) < min(
            len(names), shortest or len(names) - 2
        ):
            raise FactiveError(f"{source}, line {first}: {layouts.CUT_SHORT}")
        else:
            shortest = min(len(cells), shortest or len(cells))
            yield first, dict(zip_longest(names, cells[: len(names)], fillvalue=""))
