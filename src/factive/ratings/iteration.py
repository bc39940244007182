"""Repeat a fitting step until the scores settle."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from factive.errors import FactiveError
from factive.progress import track
from factive.ratings.judgments import Floats

MAX_STEPS = 1000
TOLERANCE = 1e-4  # root mean square change of the scores, on 0 to 1
CALM_STEPS = 3
MEMORY = 4  # earlier steps from which the next is extrapolated
MAX_LEAP = 1.0  # in any one parameter
PATIENCE = 100  # steps, after which extrapolation is given up

Arrays = TypeVar("Arrays", bound=tuple[Floats, ...])


def converge(step: Callable[[Arrays], tuple[Arrays, Floats]], start: Arrays) -> Arrays:
    """The named tuple at which `step`, which returns a better one and the scores, comes to rest.

    Anderson acceleration extrapolates from the last few steps, and forgets them when it overshoots.
    """
    ends = np.cumsum([part.size for part in start])[:-1]
    results: list[Floats] = []
    changes: list[Floats] = []
    point, before, calm = np.concatenate(start, axis=None), np.zeros(1), 0
    for count in track(iter(range(MAX_STEPS)), "Fitting"):
        parts = zip(np.split(point, ends), start, strict=True)
        better, scores = step(type(start)(*(flat.reshape(part.shape) for flat, part in parts)))
        result = np.concatenate(better, axis=None)
        if not np.isfinite(result).all():
            break
        calm = calm + 1 if np.sqrt(np.mean((scores - before) ** 2)) < TOLERANCE else 0
        if calm == CALM_STEPS:
            return better
        change, before, point = result - point, scores, result
        if count > PATIENCE or (changes and change @ change > 2 * changes[-1] @ changes[-1]):
            results, changes = [], []
        results, changes = [*results[-MEMORY:], result], [*changes[-MEMORY:], change]
        if len(changes) > 1:
            differences = np.diff(changes, axis=0)
            weights = np.linalg.lstsq(differences @ differences.T, differences @ change, 1e-10)[0]
            leap = weights @ np.diff(results, axis=0)
            point = result - leap / max(1, np.abs(leap).max() / MAX_LEAP)
    raise FactiveError(
        "The model did not converge on these ratings, so there are no scores. Check that the "
        "columns and the scale are the right ones, or use --method z or --method mean."
    )
