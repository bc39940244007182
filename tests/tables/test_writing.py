import csv

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from factive.errors import FactiveError
from factive.tables import read_table, stream_records, write_chunks, write_table

cells = st.text("ab01 ,;|\t\r\n\"'=+-@#é😀\u2028", max_size=8).map(str.strip)
tables = st.lists(st.tuples(cells.filter(bool), cells, cells), min_size=1, max_size=8)
NAMES = ["item", "note", "verb"]


@given(tables, st.sampled_from(["csv", "tsv"]))
def test_both_readers_get_back_what_was_written(tmp_path_factory, rows, suffix):
    path = tmp_path_factory.getbasetemp() / f"round-trip.{suffix}"
    write_table(pd.DataFrame(rows, columns=NAMES), path)
    assert list(read_table(path).itertuples(index=False, name=None)) == rows
    with path.open(encoding="utf-8", newline="") as text:
        assert [tuple(row.values()) for _, row in stream_records(text, "")] == rows


@given(tables, st.sampled_from(",;\t"), st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]))
def test_what_the_csv_module_writes_is_read(tmp_path_factory, rows, separator, quoting):
    rows = [tuple(cell.replace("'", "x") for cell in row) for row in rows]
    path = tmp_path_factory.getbasetemp() / "foreign.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator, quoting=quoting).writerows([NAMES, *rows])
    assert list(read_table(path).itertuples(index=False, name=None)) == rows


def test_formulas_are_written_as_text_and_numbers_as_numbers(tmp_path):
    table = pd.DataFrame({"=a": ["=1+1", "@x", "-3", "a;=b"], "n": [-1.5, np.nan, 1 / 3, 2e12]})
    write_table(table, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().splitlines() == [
        "'=a,n",
        "'=1+1,-1.5",
        "'@x,",
        "-3,0.3333333333",
        '"a;=b",2000000000000',
    ]


def test_every_dtype_is_written(tmp_path):
    table = pd.DataFrame(
        {
            "a": pd.Categorical(["x", None]),
            "b": pd.array([1, None], "Int64"),
            "c": [True, False],
            "d": pd.Series([0.5, "y"], dtype=object),
        }
    )
    write_table(table, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "a,b,c,d\nx,1,True,0.5\n,,False,y\n"
    write_table(table.head(0), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "a,b,c,d\n"


def test_an_interrupted_write_keeps_the_old_file(tmp_path):
    def chunks():
        yield pd.DataFrame({"a": [1]})
        raise KeyboardInterrupt

    (tmp_path / "out.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_chunks(chunks(), tmp_path / "out.csv")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out.csv": "old"}


def test_a_spreadsheet_name_is_refused(tmp_path):
    with pytest.raises(FactiveError, match="written as CSV"):
        write_table(pd.DataFrame({"a": [1]}), tmp_path / "out.xlsx")
