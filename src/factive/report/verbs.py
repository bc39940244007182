"""Figures of the lexicon's verbs, and saving any figure for a paper."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import plotly.graph_objects as go

from factive.errors import FactiveError
from factive.files import PathLike, guard_output, replacing
from factive.lexicon.cells import CELLS, PAIR, pool_cells
from factive.lexicon.profiles import verb_profiles
from factive.report.figures import UNIT, dots, scatter
from factive.report.style import PNG_SCALE, add_note, plain

FIGURE_FORMATS = ("svg", "pdf", "png")
MOST_LINES_SAVED = 300
_FEW_POINTS = 150

# The verbs of the literature, by which a reader finds their way on a map.
LANDMARKS = (
    *("know", "like", "think", "hope", "prove", "regret", "doubt", "pretend", "believe", "hate"),
    *("love", "say", "fear", "wish", "forget", "remember", "deny", "realize", "worry", "claim"),
    *("surprise", "manage", "want", "fail", "refuse", "expect", "discover", "complain", "dream"),
    *("imagine", "admit", "annoy", "please", "suspect", "lie", "resent", "insist", "tell"),
)
POLARITY_WORDS = {"positive": "plain verb", "negative": "negated verb"}


def cell_title(cell: str) -> str:
    """A cell of a profile in words: `desire_negative` is `desire, negated`."""
    words = cell.replace("object_", "object’s ").replace("negraising", "neg-raising")
    words = words.replace("antiveridical", "anti-veridical")
    return words.replace("_positive", "").replace("_negative", ", negated")


def spoken(verbs: pd.Series) -> pd.Series:
    """Verbs as they are written in a sentence: `find out` for `find_out`."""
    return verbs.astype(str).str.replace("_", " ")


def usual_frames_first(pairs: pd.DataFrame) -> pd.DataFrame:
    """Order rows by `acceptability`, favouring *that S*: a map names a verb's first row."""
    finite = pairs["frame"].str.endswith("V that S")
    return pairs.iloc[(-pairs["acceptability"].fillna(0) - 0.2 * finite).argsort(kind="stable")]


def plot_verbs(lexicon: pd.DataFrame) -> go.Figure:
    """A line for each verb and frame of the lexicon's rows, with its scores and their intervals.

    There is a panel for each inference, and a colour for the plain and the negated verb. The
    verbs keep their order.
    """
    if lexicon.empty:
        raise FactiveError("There are no verbs to draw. Loosen the filter.")
    cells = lexicon[PAIR].drop_duplicates().merge(pool_cells(lexicon))
    questions = pd.Series({cell: cell_title(cell).partition(",")[0] for cell in CELLS})
    figure = dots(
        cells.assign(
            line=line_names(cells),
            question=pd.Categorical(cells["cell"].map(questions), questions.unique()),
            polarity=pd.Categorical(cells["polarity"].map(POLARITY_WORDS), POLARITY_WORDS.values()),
        ),
        "score",
        "line",
        color="polarity",
        panel="question",
        across=6,
        guide=0.5,
        x_range=UNIT,
        x_title="likelihood",
    )
    frames = cells["frame"].unique()
    note = "Bars are 95% intervals. Ratings: MegaAttitude."
    return add_note(
        figure, f"Frame: {plain(frames[0])}. {note}" if len(frames) == 1 else note, "left"
    )


def line_names(pairs: pd.DataFrame) -> pd.Series:
    """Each row's verb, with its frame unless all rows have the same."""
    verbs = spoken(pairs["verb"])
    return verbs + " · " + pairs["frame"].astype(str) if pairs["frame"].nunique() > 1 else verbs


def plot_map(
    lexicon: pd.DataFrame,
    x: str = "veridicality_negative",
    y: str = "desire_positive",
    *,
    named: int | Sequence[str] | None = None,
) -> go.Figure:
    """A point for each verb and frame of the lexicon's rows, placed by two cells of its profile.

    `named` lists the verbs to write beside their points, or counts them. By default they are
    the literature's usual examples, or as many as fit if the points are few.
    """
    if unknown := {x, y} - set(CELLS):
        raise FactiveError(f"No cell is named {unknown.pop()!r}. The cells: {', '.join(CELLS)}.")
    points = usual_frames_first(verb_profiles(lexicon).dropna(subset=[x, y]))
    if points.empty:
        raise FactiveError(f"None of these verbs is rated for both {x} and {y}. Choose others.")
    if named is None:
        named = LANDMARKS if len(points) > _FEW_POINTS else len(points)
    return scatter(
        points, x, y, hover=["frame"], named=named, x_title=cell_title(x), y_title=cell_title(y)
    )


def save_figure(figure: go.Figure, path: PathLike, *, force: bool = False) -> None:
    """Save a figure as SVG, PDF or PNG, by the name's ending. This needs Chrome or Chromium."""
    import kaleido
    from kaleido.errors import ChromeNotFoundError

    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in FIGURE_FORMATS:
        raise FactiveError(f"Cannot save a figure as {path}. End the name in .svg, .pdf or .png.")
    guard_output(path, force=force)
    layout = figure.layout
    if (count := len((layout.meta or {}).get("lines", ()))) > MOST_LINES_SAVED:
        raise FactiveError(
            f"This figure would have {count:,} lines, and the limit is {MOST_LINES_SAVED}. "
            "Choose fewer verbs or frames, or write an .html page, which can be searched."
        )
    options = {"format": kind, "width": layout.width, "height": layout.height}
    try:
        # Without mathjax=False, Kaleido would fetch it from the web.
        image = kaleido.calc_fig_sync(
            figure,
            opts=options | {"scale": PNG_SCALE if kind == "png" else 1},
            kopts={"mathjax": False},
        )
    except ChromeNotFoundError as error:
        raise FactiveError(
            "Saving a figure needs Chrome or Chromium, and none was found. Install one, or write "
            "an .html page and use the buttons above its figures."
        ) from error
    with replacing(path) as scratch:
        scratch.write_bytes(image)
