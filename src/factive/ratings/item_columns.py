"""The columns of a judgments table that describe its items, and so travel on to the scores."""

import numpy as np
import pandas as pd

from factive.ratings.judgments import Codes
from factive.tables.columns import ITEM_COLUMNS, KNOWN_COLUMNS


def item_columns(table: pd.DataFrame, items: pd.Index) -> pd.DataFrame:
    """One row for each of `items`: the standard item columns, and any other such as `condition`.

    Another column describes items if it has one value for each item, and more than one for some
    participant. What is known of a participant thus never passes for a fact about an item.
    """
    others = [name for name in table if name not in KNOWN_COLUMNS]
    standard = [name for name in (*ITEM_COLUMNS, "polarity") if name in table]
    described = pd.DataFrame(index=range(len(items)))
    if not standard and not others:
        return described
    item = items.get_indexer(pd.Index(table["item"]))
    participant = pd.factorize(table["participant"])[0]
    for name in (*standard, *(others if len(table) > len(items) else [])):
        cells, distinct = pd.factorize(table[name], use_na_sentinel=False)
        if name in standard or (_follows(cells, item) and not _follows(cells, participant)):
            # Where an item's rows spell a column in two ways, row order must not choose.
            order = np.argsort(np.array([str(cell) for cell in distinct.tolist()], dtype=object))
            chosen = np.zeros(len(items), dtype=int)
            np.maximum.at(chosen, item, np.argsort(order)[cells])
            described[name] = distinct[order[chosen]]
    return described


def _follows(cells: Codes, groups: Codes) -> bool:
    """Whether each group has one value throughout."""
    sample = np.empty(groups.max() + 1, dtype=cells.dtype)
    sample[groups] = cells
    return bool((sample[groups] == cells).all())
