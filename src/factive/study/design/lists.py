"""Balanced lists from a table of items, and the check that they are balanced."""

import numpy as np
import pandas as pd

from factive.errors import FactiveError
from factive.study.design.colouring import Codes, colour, nest
from factive.study.design.swaps import even_out
from factive.tables import require_columns

# Factors by the columns that make them. The counts of an exact one always differ by at most one.
EXACT = {"verb": ["verb"], "negation": ["antecedent_polarity", "consequent_polarity"]}
EVEN = ("inference", "frame", "condition", "target", "tense", "person", "scenario", "item_set")
MAX_SEARCHED_LEVELS = 500  # the search leaves a factor with more as the colouring spread it


def make_lists(
    items: pd.DataFrame, size: int = 24, *, max_per_verb: int | None = None, seed: int = 1
) -> pd.DataFrame:
    """Split items into the fewest lists of at most `size`, each in a random order.

    Returns the items with a first column `list`, numbered from 1. Between lists, sizes differ by
    at most one, and so do the counts of each `verb` and of each negation configuration. The
    inferences, frames and other factors are as even as a search can make them. Only `item` is
    required, and the order of the rows does not matter.
    """
    require_columns(items, ["item"])
    if len(twice := items["item"][items["item"].duplicated()]):
        raise FactiveError(f"The item {twice.iloc[0]!r} is there twice. Give each row its own id.")
    if items.empty or size < 1:
        raise FactiveError("Lists need at least one item, and a size of 1 or more.")
    count = -(-len(items) // size)
    _check_feasible(items, count, size, max_per_verb)
    rng = np.random.default_rng(seed)
    shuffled = items.sort_values("item", kind="stable").iloc[rng.permutation(len(items))]
    # Coded in order of appearance, so the shuffle reaches every choice made below.
    verb, negation = (_codes(shuffled, columns) for columns in EXACT.values())
    *others, sets = (_codes(shuffled, [name]) for name in EVEN)
    left, right = [verb, *others], [negation, *others]
    # Item sets go under the exact factor that splits them less, and stay exact if it splits none.
    min(right, left, key=lambda side: nest([side[0], sets])[-1].max()).insert(1, sets)
    assigned = colour(left, right, count)

    even = [codes for codes in (*others, sets) if 0 < codes.max() < MAX_SEARCHED_LEVELS]
    crossed = [nest([outer, inner])[-1] for outer in (verb, negation) for inner in even[:1]]
    assigned = even_out(assigned, [verb, negation], even, crossed, rng)
    lists = shuffled.assign(list=assigned + 1).iloc[rng.permutation(len(items))]
    lists = lists[["list", *items.columns.drop("list", errors="ignore")]]
    lists = lists.sort_values("list", kind="stable", ignore_index=True)
    _verify(lists, items, count)
    return lists


def balance_table(lists: pd.DataFrame) -> pd.DataFrame:
    """How evenly each factor of the test items is spread over the lists.

    Columns: `factor`; its number of `levels`; the `fewest` and the `most` items of one level in
    one list; and `gap`, the largest difference between two lists for any one level.
    """
    require_columns(lists, ["list"])
    tests = lists[lists["kind"] == "test"] if "kind" in lists else lists
    list_of = pd.factorize(tests["list"])[0]
    rows = []
    for factor, columns in ({"items": [], **EXACT} | {name: [name] for name in EVEN}).items():
        if columns and tests.columns.intersection(columns).empty:
            continue
        known = _known(tests, columns) if columns else np.ones(len(tests), dtype=bool)
        cells = pd.DataFrame({"level": _codes(tests, columns), "list": list_of})[known]
        counts = cells.value_counts(sort=False).groupby("level").agg(["min", "max", "size"])
        fewest = counts["min"].where(counts["size"] > list_of.max(), 0)
        if len(counts) > 1 or not columns:
            gap = (counts["max"] - fewest).max()
            rows.append((factor, len(counts), fewest.min(), counts["max"].max(), gap))
    return pd.DataFrame(rows, columns=["factor", "levels", "fewest", "most", "gap"])


def _text(items: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    return items[items.columns.intersection(columns)].astype(str).fillna("")


def _known(items: pd.DataFrame, columns: list[str]) -> np.ndarray:
    return (_text(items, columns) != "").any(axis=1).to_numpy()


def _codes(items: pd.DataFrame, columns: list[str]) -> Codes:
    """Number the combinations of `columns`, of which the table may lack any."""
    factors = [pd.factorize(cells)[0] for _, cells in _text(items, columns).items()]
    return nest([np.zeros(len(items), dtype=np.intp), *factors])[-1]


def _check_feasible(items: pd.DataFrame, count: int, size: int, max_per_verb: int | None) -> None:
    if not max_per_verb or not (named := _known(items, ["verb"])).any():
        return
    verbs = items["verb"][named].value_counts()
    most = int(verbs.iloc[0])
    needed = -(-most // max_per_verb)
    if needed > count:
        smaller = (len(items) - 1) // (needed - 1)
        raise FactiveError(
            f"max_per_verb = {max_per_verb} cannot be met: {verbs.index[0]!r} has {most:,} items, "
            f"which takes {needed:,} lists, but {len(items):,} items at size = {size} make only "
            f"{count:,}. The nearest designs that work are size = {smaller} "
            f"({-(-len(items) // smaller):,} lists), or max_per_verb = {-(-most // count)}."
        )


def _verify(lists: pd.DataFrame, items: pd.DataFrame, count: int) -> None:
    exact = lists.filter(["list", *EXACT["verb"], *EXACT["negation"]])
    gaps = balance_table(exact).set_index("factor")["gap"]
    each_once = len(lists) == len(items) == lists["item"].nunique()
    if gaps.max() > 1 or lists["list"].nunique() != count or not each_once:
        raise FactiveError(
            f"The lists came out unbalanced ({gaps.to_dict()}), which is a fault in factive. "
            "Try another seed, and please report this with your study.toml."
        )
