"""How many ratings an item needs, for a wanted precision or to detect a difference.

With n ratings an item, a score's standard error is se = s / √n. The noise s is measured by
simulating the study and normalizing it, or taken from the scores of an earlier study. Then

    precision  = z₀.₉₇₅ · se                       (half the width of a 95% interval)
    difference = (z₁₋α⁄₂ + z_power) · √2 · se      (between two items, by a two-sided test)
"""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import pandas as pd

from factive.errors import FactiveError
from factive.files import PathLike
from factive.ratings.normalization import normalize
from factive.study.cost import estimate
from factive.study.folder import load_lists
from factive.study.simulate import CARELESS, simulate
from factive.study.spec import load_spec
from factive.tables import parse_numbers, require_columns

FEWEST_RATINGS, MOST_RATINGS = 2, 100_000

_USUAL_RATINGS = (5, 10, 20, 40, 80)
# Enough ratings for normalization to shrink the scores little, and enough people for their
# own noise to average out.
_SIMULATED_RATINGS, _SIMULATED_PARTICIPANTS = 40, 600
_z = NormalDist().inv_cdf


@dataclass(frozen=True)
class Forecast:
    """The result of `power_study`."""

    ratings: int
    """Ratings an item that meet every goal given; with no goal, those that the study plans."""
    table: pd.DataFrame
    """ratings, se, precision, difference, and the participants to recruit with their cost."""
    noise: float
    """s: the standard error of a score at n ratings is s / √n."""


def power_study(
    folder: PathLike,
    *,
    precision: float | None = None,
    se: float | None = None,
    difference: float | None = None,
    power: float = 0.8,
    alpha: float = 0.05,
    careless: float = CARELESS,
    scores: pd.DataFrame | None = None,
) -> Forecast:
    """Forecast a designed study's precision, and the ratings an item that a goal takes.

    The goals are on the scores' scale, 0 to 1. `careless` is the share of participants who will
    have to be replaced. `scores` (`se`, `n`) from a pilot give the noise in place of simulation.
    """
    shares = {"precision": precision, "se": se, "difference": difference, "alpha": alpha}
    for name, value in shares.items():
        if value is not None and not 0 < value < 1:
            raise FactiveError(f"The {name} is {value:g}. Give one between 0 and 1, such as 0.05.")
    if not alpha < power < 1:
        raise FactiveError(f"The power is {power:g}. Give one between alpha and 1, such as 0.8.")
    if not 0 <= careless < 1:
        raise FactiveError(f"The careless share is {careless:g}. Give one from 0 to below 1.")
    spec, lists = load_spec(folder), load_lists(folder)
    if scores is None:
        noise = simulated_noise(lists, spec.response.scale, spec.seed)
    else:
        noise = observed_noise(scores)

    in_errors = {
        "se": 1.0,
        "precision": _z(0.975),
        "difference": (_z(1 - alpha / 2) + _z(power)) * math.sqrt(2),
    }
    goals = [goal / times for name, times in in_errors.items() if (goal := shares[name])]
    needed = _ratings_for(min(goals), noise) if goals else spec.lists.participants
    ratings = np.array(sorted({*_USUAL_RATINGS, spec.lists.participants, needed}))
    recruits = np.ceil(ratings * lists["list"].nunique() / (1 - careless)).astype(int)
    planned = estimate(spec, lists)
    table = pd.DataFrame(
        {
            "ratings": ratings,
            **{name: times * noise / np.sqrt(ratings) for name, times in in_errors.items()},
            "participants": recruits,
            "cost": recruits * planned.cost / planned.participants,
        }
    )
    return Forecast(needed, table, noise)


def simulated_noise(lists: pd.DataFrame, scale: str = "0-1", seed: int = 1) -> float:
    """The noise of careful simulated participants on `lists`, or on a sample of many lists."""
    names = lists["list"].drop_duplicates()
    enough = _SIMULATED_PARTICIPANTS // _SIMULATED_RATINGS
    chosen = names.sample(min(len(names), 2 * enough), random_state=seed)
    sample = lists[lists["list"].isin(chosen)]
    participants = max(_SIMULATED_RATINGS, _SIMULATED_PARTICIPANTS // len(chosen))
    judgments = simulate(sample, participants, scale=scale, careless=0, seed=seed)
    return observed_noise(normalize(judgments, scale=scale))


def observed_noise(scores: pd.DataFrame) -> float:
    """s = √mean(n · se²), over the items of a scores table."""
    require_columns(scores, ["se", "n"])
    noise = float((parse_numbers(scores, "n") * parse_numbers(scores, "se") ** 2).mean())
    if not 0 < noise < math.inf:
        raise FactiveError(
            f"{scores.attrs.get('source', 'The table')} has no usable standard errors. "
            "Give scores as `factive normalize` writes them."
        )
    return math.sqrt(noise)


def _ratings_for(se: float, noise: float) -> int:
    if se < noise / math.sqrt(MOST_RATINGS):
        raise FactiveError(
            f"That goal would take more than {MOST_RATINGS:,} ratings an item. Choose a looser one."
        )
    return max(math.ceil((noise / se) ** 2), FEWEST_RATINGS)
