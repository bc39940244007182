"""Choose which points of a scatter get their name written beside them, and on which side."""

import numpy as np
from numpy.typing import NDArray

FONT_SIZE = 12
_CHARACTER_WIDTH = 6.2
# Plotly's text positions, and where each puts a label's centre, in halves of the label's size.
_SIDES = {
    "middle right": (1, 0),
    "middle left": (-1, 0),
    "top center": (0, 1),
    "bottom center": (0, -1),
}
_GAP = 7


def place_labels(
    names: list[str], points: NDArray[np.float64], size: tuple[float, float], most: int
) -> dict[int, str]:
    """Map up to `most` positions in `names` to a side, earlier names first and none overlapping.

    `points` are in pixels from the corner of a panel of `size`.
    """
    sides: dict[int, str] = {}
    centres, halves = np.empty((0, 2)), np.empty((0, 2))
    for position, (name, point) in enumerate(zip(names[: 10 * most], points, strict=False)):
        half = np.array([_CHARACTER_WIDTH * len(name), FONT_SIZE + 1]) / 2
        if (np.abs(centres - point) < halves + 3).all(axis=1).any():
            continue
        for side, direction in _SIDES.items():
            centre = point + np.array(direction) * (half + _GAP)
            inside = (centre >= half).all() and (centre + half <= size).all()
            if inside and not (np.abs(centres - centre) < halves + half).all(axis=1).any():
                sides[position] = side
                centres = np.vstack([centres, centre, point])
                halves = np.vstack([halves, half, (4, 4)])
                break
        if len(sides) == most:
            break
    return sides
