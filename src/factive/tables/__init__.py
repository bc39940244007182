"""The one way in and out for tables: CSV, TSV and spreadsheets as people save them."""

from factive.tables.cells import is_missing, locate, parse_numbers
from factive.tables.columns import ITEM_COLUMNS, require_columns
from factive.tables.read import read_table, stream_table
from factive.tables.records import stream_records
from factive.tables.write import write_chunks, write_table

__all__ = [
    "ITEM_COLUMNS",
    "is_missing",
    "locate",
    "parse_numbers",
    "read_table",
    "require_columns",
    "stream_records",
    "stream_table",
    "write_chunks",
    "write_table",
]
