"""A study's lists as they are presented."""

import random
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import pandas as pd

from factive.errors import FactiveError
from factive.files import PathLike
from factive.study.folder import LIST_KEYS, LISTS_FILE, load_study
from factive.study.spec import Spec

KINDS = ("practice", "test", "check")

Row = dict[str, str]
Lists = Mapping[str, Sequence[Row]]


def load_design(folder: PathLike) -> tuple[Spec, Lists]:
    """A study's settings, and the rows of lists.csv by list."""
    spec, table = load_study(folder)
    _check(table, Path(folder, LISTS_FILE))
    lists: dict[str, list[Row]] = {}
    columns = list(table.columns)
    for cells in table.to_numpy().tolist():
        row = dict(zip(columns, cells, strict=True))
        lists.setdefault(row["list"], []).append(row)
    return spec, lists


def _check(table: pd.DataFrame, path: Path) -> None:
    """Refuse the slips of a hand-edited file, which would otherwise reach participants."""
    faults = {f"has no {key}": table[key] == "" for key in LIST_KEYS} | {
        "has a kind other than practice, test or check": ~table["kind"].isin(KINDS),
        "is in its list twice": table.duplicated(["list", "item"]),
        "is in a list with no test item": ~table["list"].isin(
            table["list"][table["kind"] == "test"]
        ),
    }
    for fault, found in faults.items():
        if found.any():
            row = table[found].iloc[0]
            raise FactiveError(
                f"{path}: the row for item {row['item']!r} of list {row['list']!r} {fault}. "
                "Correct it, or run `factive design --force` again."
            )


def running_order(kinds: Sequence[str]) -> list[int]:
    """Practice, then the test items shuffled, with one check in each equal stretch of them."""
    practice, tests, checks = (
        [position for position, kind in enumerate(kinds) if kind == wanted] for wanted in KINDS
    )
    random.shuffle(tests)
    random.shuffle(checks)
    if not checks:
        return practice + tests
    order = practice
    bounds = [len(tests) * stretch // len(checks) for stretch in range(len(checks) + 1)]
    for check, (start, end) in zip(checks, pairwise(bounds), strict=True):
        cut = random.randint(min(start + 1, end), end)
        order += [*tests[start:cut], check, *tests[cut:end]]
    return order
