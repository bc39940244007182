"""The design that a study's folder holds, and whether anyone has begun to answer it."""

from pathlib import Path

import pandas as pd

from factive.errors import FactiveError
from factive.files import PathLike
from factive.study.database import DATABASE_FILE, format_of, open_database
from factive.tables import read_table

ITEMS_FILE = "items.csv"
LISTS_FILE = "lists.csv"
ITEM_KEYS = ("item", "antecedent", "consequent")
LIST_KEYS = ("list", "kind", *ITEM_KEYS)


def load_items(folder: PathLike) -> pd.DataFrame:
    """A designed study's test items, every cell as text."""
    return _load(Path(folder) / ITEMS_FILE, ITEM_KEYS)


def load_lists(folder: PathLike) -> pd.DataFrame:
    """A designed study's lists in the order of presentation, every cell as text."""
    lists = _load(Path(folder) / LISTS_FILE, LIST_KEYS)
    return lists.assign(kind=lists["kind"].str.casefold())


def _load(path: Path, columns: tuple[str, ...]) -> pd.DataFrame:
    if not path.exists():
        raise FactiveError(f"{path} is missing. Run `factive design {path.parent}` first.")
    return read_table(path, columns).reset_index(drop=True)


def collected_files(folder: PathLike) -> list[str]:
    """The files that hold people's responses, or people who are in the middle of a list."""
    from factive.ratings.judgments import is_simulated

    found = []
    judgments = Path(folder) / "judgments.csv"
    if judgments.exists() and not is_simulated(read_table(judgments)):
        found.append(judgments.name)
    if (Path(folder) / DATABASE_FILE).exists():
        with open_database(folder) as database:
            if format_of(database) and database.execute("SELECT 1 FROM participants").fetchone():
                found.append(DATABASE_FILE)
    return found
