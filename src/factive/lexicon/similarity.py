"""Which verbs have the nearest profiles."""

import pandas as pd

SHOWN = 8


def similar_verbs(verb: str, cells: pd.DataFrame) -> list[str]:
    """The verbs nearest to `verb` among `cells` (from `pool_cells`), the nearest first.

    distance = Σ w · (x − y)² over the frames and cells in which `verb` has a score x. The weight
    w is the frame's acceptability squared, so that frames in which `verb` is odd count little.
    Where the other verb has no score y, it is charged the average of (x − y)² over those that do.
    """
    own = cells[cells["verb"] == verb].set_index(["frame", "cell"])
    scores = cells.pivot(index="verb", columns=["frame", "cell"], values="score").drop(index=verb)
    squares = (scores.reindex(columns=own.index).dropna(how="all") - own["score"]) ** 2
    weights = own["acceptability"].fillna(1.0) ** 2
    distances = (squares.fillna(squares.mean()) * weights).sum(axis="columns")
    return list(distances.nsmallest(SHOWN).index)
