"""The look that all figures share, and how values become their text."""

from typing import Any

import pandas as pd

# After Okabe and Ito: told apart with any colour vision. The symbols survive printing in grey.
COLORS = ("#1f6fb2", "#d95f02", "#12936f", "#b5569a", "#c99700", "#56b4e9", "#5b4ba0", "#6b7280")
SYMBOLS = ("circle", "diamond", "square", "triangle-up", "triangle-down", "cross", "x", "star")
INK, MUTED, RULE, GRID = "#1d2433", "#5c6577", "#aab1be", "#eceef2"
WIDTH, HALF_WIDTH = 960, 464
PNG_SCALE = 3

_HALO = "1px 1px 1px white, -1px -1px 1px white, 1px -1px 1px white, -1px 1px 1px white"
# The trace that writes names beside points.
NAMES = {
    "textfont": {"size": 12, "style": "italic", "shadow": _HALO},
    "marker": {"symbol": "circle-open", "size": 7, "color": INK},
    "hoverinfo": "skip",
    "showlegend": False,
    "cliponaxis": False,
}
_AXIS = {
    "gridcolor": GRID,
    "linecolor": RULE,
    "showline": True,
    "zeroline": False,
    "automargin": True,
    "tickfont": {"size": 12, "color": MUTED},
    "title": {"font": {"size": 13}, "standoff": 10},
}
TEMPLATE: dict[str, Any] = {
    "layout": {
        # Fonts that every program which opens the saved SVG has.
        "font": {"family": "Helvetica, Arial, sans-serif", "size": 13, "color": INK},
        "colorway": COLORS,
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "margin": {"l": 64, "r": 24, "t": 14, "b": 66},
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": "white", "align": "left", "font": {"size": 12, "color": INK}},
        "legend": {
            "orientation": "h",
            "x": 0.5,
            "xanchor": "center",
            "y": 1,
            "yref": "container",
            "yanchor": "top",
            "itemsizing": "constant",
            "traceorder": "normal",
        },
    }
}


# Plotly follows tags such as <a>, fills in %{templates} and typesets $mathematics$.
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "{": "&#123;", "$": "&#36;"})


def plain(text: object) -> str:
    """Escape text for a label or a hover, so that it shows as it was written."""
    return str(text).translate(_ENTITIES)


def format_cells(column: pd.Series, digits: int = 2) -> list[str]:
    """A column as people read it: floats rounded, with a real minus sign, and gaps blank."""
    if pd.api.types.is_float_dtype(column):
        cells = [f"{value:z,.{digits}f}".replace("-", "−") for value in column.fillna(0)]
    elif pd.api.types.is_bool_dtype(column):
        cells = ["yes" if value else "no" for value in column.fillna(False)]
    else:
        cells = [str(value) for value in column]
    return ["" if missing else cell for cell, missing in zip(cells, column.isna(), strict=True)]


def corner_note(text: str, side: str, color: str = MUTED) -> dict[str, Any]:
    """An annotation in a bottom corner of a figure, where the words stay when it is saved."""
    across = {"xref": "paper", "x": int(side == "right"), "xanchor": side}
    down = {"yref": "paper", "y": 0, "yanchor": "top", "yshift": -46}
    return {"text": text, "font": {"size": 12, "color": color}, "showarrow": False} | across | down


SIMULATED = corner_note("<b>SIMULATED DATA</b>", "right", "#b3261e")
