"""Find participants whose agreement with the others is no better than chance."""

import numpy as np
from numpy.typing import NDArray

from factive.ratings.agreement import MIN_SHARED
from factive.ratings.judgments import Floats, Ratings


def agreement_with_others(ratings: Ratings) -> tuple[Floats, NDArray[np.bool_]]:
    """Each participant's correlation with the others' mean, and whether it is at chance."""
    who, item, y = ratings.participant, ratings.item, ratings.value
    others = ratings.by_item()[item] - 1
    shared = (others > 1.5).astype(float)
    x = (ratings.by_item(y)[item] - y) / np.maximum(others, 1)
    n = ratings.by_participant(shared)
    dx, dy = (
        shared * (v - (ratings.by_participant(shared * v) / np.maximum(n, 1))[who]) for v in (x, y)
    )
    spread = np.sqrt(ratings.by_participant(dx**2) * ratings.by_participant(dy**2))
    known = (n >= MIN_SHARED) & (spread > 1e-9)
    r = ratings.by_participant(dx * dy) / np.where(known, spread, np.nan)
    if known.sum() < 5:
        return r, np.zeros(len(r), bool)
    return r, (r * np.sqrt(n) < 2) & (r < np.nanmedian(r) - 2 / np.sqrt(np.maximum(n, 1)))
