"""Which verbs have the nearest profiles."""

import pandas as pd

from factive.lexicon.cells import spread


def similar_verbs(verb: str, cells: pd.DataFrame, count: int = 8) -> list[str]:
    """The verbs nearest to `verb` among `cells` (from `pool_cells`), the nearest first.

    distance = Σ w · (x − y)² over the frames and cells in which `verb` has a score x. The weight
    w is the frame's acceptability squared, so that frames in which `verb` is odd count little.
    Where the other verb has no score y, it is charged the average of (x − y)² over those that do.
    """
    own = cells[cells["verb"] == verb]
    others = cells[(cells["verb"] != verb) & cells["frame"].isin(own["frame"])]
    if others.empty:
        return []
    scores = spread(others, "score").unstack("frame")
    own = own.set_index(["cell", "frame"])
    squares = (scores.reindex(columns=own.index) - own["score"]) ** 2
    weights = own.reindex(columns=["acceptability"])["acceptability"].fillna(1.0) ** 2
    shared = squares[squares.notna().any(axis="columns")]
    distances = (shared.fillna(shared.mean()) * weights).sum(axis="columns")
    return list(distances.nsmallest(count).index)
