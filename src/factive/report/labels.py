"""Choose which points of a scatter get their name written beside them, and on which side."""

import numpy as np
from numpy.typing import NDArray

_CHARACTER_WIDTH, _LINE_HEIGHT = 6.2, 13
# Plotly's text positions, and where each puts a label's centre, in halves of the label's size.
_SIDES = {
    "middle right": (1, 0),
    "middle left": (-1, 0),
    "top center": (0, 1),
    "bottom center": (0, -1),
}
_GAP = 7

Points = NDArray[np.float64]


def place_labels(
    names: list[str], points: Points, crowd: Points, size: tuple[float, float], most: int
) -> dict[int, str]:
    """Map up to `most` positions in `names` to a side, earlier names first and none overlapping.

    A name goes where it hides the fewest points of the `crowd`. All points are in pixels from
    the corner of a panel of `size`.
    """
    sides: dict[int, str] = {}
    centres, halves = np.empty((0, 2)), np.empty((0, 2))
    for position, (name, point) in enumerate(zip(names[: 10 * most], points, strict=False)):
        if _within(centres, point, halves + 3).any():
            continue
        half = np.array([_CHARACTER_WIDTH * len(name), _LINE_HEIGHT]) / 2
        places = {side: point + np.array(way) * (half + _GAP) for side, way in _SIDES.items()}
        hidden = {
            side: _within(crowd, centre, half + 2).sum()
            for side, centre in places.items()
            if (centre >= half).all() and (centre + half <= size).all()
            if not _within(centres, centre, halves + half).any()
        }
        if hidden:
            sides[position] = min(hidden, key=lambda side: hidden[side])
            centres = np.vstack([centres, places[sides[position]], point])
            halves = np.vstack([halves, half, (4, 4)])
        if len(sides) == most:
            break
    return sides


def _within(points: Points, centre: Points, reach: Points) -> NDArray[np.bool_]:
    return np.asarray((np.abs(points - centre) < reach).all(axis=1))
