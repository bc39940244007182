"""Find participants whose agreement with the others is no better than chance.

Each participant's correlation r with the others' means becomes z = artanh(r). Over n items, a
random clicker has z ~ Normal(0, 1/(n − 3)), and an honest rater z ~ Normal(μ, τ² + 1/(n − 3)),
with μ and τ learned from the study. Where items are hard and honest raters agree little, the two
cannot be told apart, and nobody is excluded.
"""

import numpy as np
from numpy.typing import NDArray

from factive.ratings.judgments import Floats, Ratings

MIN_SHARED = 8  # items that two others rated too, below which agreement says nothing
MIN_PARTICIPANTS = 5
CLICKERS = 0.12  # the share expected beforehand
BEYOND_CHANCE = 2.33  # a z, in standard errors, that only 1% of clickers reach
_ROUNDS = 20


def agreement_with_others(ratings: Ratings) -> tuple[Floats, NDArray[np.bool_]]:
    """Each participant's r (NaN if unknown), and whether they are probably a clicker."""
    who, item, y = ratings.participant, ratings.item, ratings.value
    others = ratings.by_item()[item] - 1
    shared = (others > 1.5).astype(float)
    x = (ratings.by_item(y)[item] - y) / np.maximum(others, 1)
    n = ratings.by_participant(shared)
    dx, dy = (
        shared * (v - (ratings.by_participant(shared * v) / np.maximum(n, 1))[who]) for v in (x, y)
    )
    spread = np.sqrt(ratings.by_participant(dx**2) * ratings.by_participant(dy**2))
    known = (n > MIN_SHARED - 0.5) & (spread > 1e-9)
    r = ratings.by_participant(dx * dy) / np.where(known, spread, np.nan)
    at_chance = np.zeros(len(r), bool)
    if known.sum() >= MIN_PARTICIPANTS:
        at_chance[known] = _are_clickers(np.arctanh(r[known].clip(-0.99, 0.99)), 1 / (n[known] - 3))
    return r, at_chance


def _are_clickers(z: Floats, variance: Floats) -> NDArray[np.bool_]:
    mean, between = np.median(z), 0.04
    for _ in range(_ROUNDS):
        # Disagreeing is no more honest than agreeing not at all.
        against = (z.clip(0) - mean) ** 2 / (between + variance) - z.clip(0) ** 2 / variance
        log_odds = (against + np.log1p(between / variance)) / 2 + np.log(CLICKERS / (1 - CLICKERS))
        honest = 1 / (1 + np.exp(log_odds.clip(max=30)))
        mean = np.average(z, weights=honest)
        between = max(np.average((z - mean) ** 2 - variance, weights=honest), 0.01)
    standard = z / np.sqrt(variance)
    contrary = (standard < -BEYOND_CHANCE) & (
        z < mean - BEYOND_CHANCE * np.sqrt(between + variance)
    )
    return np.asarray(((honest < 0.5) & (standard < BEYOND_CHANCE) & (z < mean)) | contrary)
