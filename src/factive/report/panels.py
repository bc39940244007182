"""A figure of panels with common axes, and the series of a table that go in each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from factive.report.style import COLORS, RULE, SYMBOLS, TEMPLATE, WIDTH, format_cells, plain

_GAP_ACROSS, _GAP_DOWN, _MARGINS = 40, 72, 102


@dataclass(frozen=True)
class Series:
    """The rows of one colour in one panel. `trace` holds the keywords that their trace needs."""

    rows: pd.DataFrame
    position: int
    trace: dict[str, Any]

    @property
    def color(self) -> str:
        return COLORS[self.position % len(COLORS)]

    @property
    def symbol(self) -> str:
        return SYMBOLS[self.position % len(SYMBOLS)]


class Panels:
    """One panel for each value of the column `panel`, `across` to a row."""

    def __init__(self, table: pd.DataFrame, panel: str | None, across: int, height: int) -> None:
        self.tables = _split(table, panel)
        self.table = table
        count = max(len(self.tables), 1)
        self.across = count if count <= across else 2 if count == 4 else across
        self.down = down = -(-count // self.across)
        plot_height = down * height + (down - 1) * _GAP_DOWN
        self.size = ((WIDTH - _MARGINS) / self.across - _GAP_ACROSS, height)
        self.figure: go.Figure = make_subplots(
            rows=down,
            cols=self.across,
            shared_yaxes="all",
            subplot_titles=[f"<b>{plain(name)}</b>" for name in self.tables] if panel else None,
            horizontal_spacing=_GAP_ACROSS / WIDTH,
            vertical_spacing=_GAP_DOWN / plot_height,
            figure=go.Figure(layout={"template": TEMPLATE}),
        )
        self.figure.update_annotations(font_size=13, yshift=4)
        self.figure.update_layout(height=plot_height + _MARGINS, width=WIDTH, showlegend=False)

    def axes(self) -> Iterator[tuple[pd.DataFrame, dict[str, str]]]:
        """Each panel's rows, with the keywords that put a trace in it."""
        for number, rows in enumerate(self.tables.values(), start=1):
            suffix = number if number > 1 else ""
            yield rows, {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}

    def series(self, color: str | None) -> Iterator[Series]:
        """Each panel's rows by the column `color`, which gets a legend."""
        names = list(_split(self.table, color))
        if color:
            layout = self.figure.layout
            layout.update(showlegend=True, margin_t=64, height=layout.height + 28)
        seen: set[str] = set()
        for rows, axes in self.axes():
            for name, part in _split(rows, color).items():
                position = names.index(name)
                legend = {"legendgroup": str(position), "legendrank": position}
                trace = {"name": plain(name), "showlegend": name not in seen, **legend, **axes}
                seen.add(name)
                yield Series(part, position, trace)

    def guide(self, x: tuple[float, float], y: tuple[float, float] | None = None) -> None:
        """Draw a dotted line in every panel; without `y`, from its bottom to its top."""
        line = {"type": "line", "layer": "below", "line": {"color": RULE, "dash": "dot"}}
        for _, axes in self.axes():
            bottom, top = y or (0, 1)
            yref = axes["yaxis"] if y else f"{axes['yaxis']} domain"
            self.figure.add_shape(
                x0=x[0], x1=x[1], y0=bottom, y1=top, xref=axes["xaxis"], yref=yref, **line
            )

    def name_axes(self, x_title: str, y_title: str) -> None:
        """Title the axes at the bottom and on the left."""
        count = len(self.tables)
        for position in range(max(count - self.across, 0), count):
            self.figure.layout[f"xaxis{position + 1}"].title.text = plain(x_title)
        self.figure.update_yaxes(title_text=plain(y_title), col=1)


def hover_text(rows: pd.DataFrame, heading: str | None, columns: Sequence[str]) -> dict[str, Any]:
    """Trace keywords for a hover that gives `heading` in bold, then each of `columns`."""
    lines = [[f"<b>{plain(cell)}</b>" for cell in format_cells(rows[heading])]] if heading else []
    for name in dict.fromkeys(columns):
        label = plain(name.replace("_", " "))
        lines.append([cell and f"{label}: {plain(cell)}" for cell in format_cells(rows[name])])
    texts = ["<br>".join(filter(None, parts)) for parts in zip(*lines, strict=True)]
    return {"hovertext": np.array(texts, dtype=object), "hoverinfo": "text"}


def _split(table: pd.DataFrame, column: str | None) -> dict[str, pd.DataFrame]:
    if column is None:
        return {"": table}
    ordered = isinstance(table[column].dtype, pd.CategoricalDtype)
    return {str(name): rows for name, rows in table.groupby(column, sort=ordered, dropna=False)}
