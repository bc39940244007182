"""Write tables as plain CSV that R and spreadsheets open, whole or not at all."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from factive.errors import FactiveError
from factive.files import PathLike, replacing
from factive.tables.cells import escape_formula, map_distinct
from factive.tables.read import SPREADSHEET_SUFFIXES


def write_table(table: pd.DataFrame, path: PathLike) -> None:
    """Write UTF-8 CSV (TSV for `.tsv`). Text that looks like a formula stays text."""
    write_chunks([table], path)


def write_chunks(chunks: Iterable[pd.DataFrame], path: PathLike) -> None:
    """Write the chunks of one table as they come, as `write_table` would write the whole."""
    suffix = Path(path).suffix.lower()
    if suffix in SPREADSHEET_SUFFIXES:
        raise FactiveError(f"Cannot write {path}: tables are written as CSV. End the name in .csv.")
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        for position, chunk in enumerate(chunks):
            _as_inert_text(chunk).to_csv(
                file,
                sep="\t" if suffix == ".tsv" else ",",
                index=False,
                header=position == 0,
                float_format="%.10g",
                lineterminator="\n",
            )


def _as_inert_text(table: pd.DataFrame) -> pd.DataFrame:
    inert = table.copy(deep=False)
    for name in table.select_dtypes(exclude=["number", "bool"]):
        inert[name] = map_distinct(table[name], escape_formula, str)
    return inert.rename(columns=lambda name: escape_formula(str(name)))
