"""A study's lists as they are presented."""

import random
from collections.abc import Mapping, Sequence
from itertools import pairwise

from factive.files import PathLike
from factive.study.folder import load_lists
from factive.study.spec import Spec, load_spec

Row = dict[str, str]
Lists = Mapping[str, Sequence[Row]]


def load_design(folder: PathLike) -> tuple[Spec, Lists]:
    """A study's settings, and the rows of lists.csv by list."""
    spec, table = load_spec(folder), load_lists(folder)
    lists: dict[str, list[Row]] = {}
    columns = list(table.columns)
    for cells in table.to_numpy().tolist():
        row = dict(zip(columns, cells, strict=True))
        lists.setdefault(row["list"], []).append(row)
    return spec, lists


def running_order(kinds: Sequence[str]) -> list[int]:
    """Practice, then the test items shuffled, with one check in each equal stretch of them."""
    practice, tests, checks = (
        [position for position, kind in enumerate(kinds) if kind == wanted]
        for wanted in ("practice", "test", "check")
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
