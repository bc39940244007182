"""Figures of the lexicon's verbs, and saving any figure for a paper."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from factive.errors import FactiveError, choose
from factive.files import PathLike, check_ending, guard_output, replacing
from factive.grammar import FRAMES
from factive.grammar.phrases import participle
from factive.lexicon.cells import CELLS, PAIR, cell_title, pool_cells
from factive.lexicon.profiles import verb_profiles
from factive.ratings.judgments import is_simulated
from factive.report.figures import UNIT, dots, scatter
from factive.report.style import PNG_SCALE, SIMULATED, corner_note, plain

MOST_LINES_SAVED = 300
_FEW_POINTS = 150

# The verbs of the literature, by which a reader finds their way on a map.
LANDMARKS = (
    *("know", "like", "think", "hope", "prove", "regret", "doubt", "pretend", "believe", "hate"),
    *("love", "say", "fear", "wish", "forget", "remember", "deny", "realize", "worry", "claim"),
    *("surprise", "manage", "want", "fail", "refuse", "expect", "discover", "complain", "dream"),
    *("imagine", "admit", "annoy", "please", "suspect", "lie", "resent", "insist", "tell"),
)
SOURCE = "Ratings: MegaAttitude."
# What a high score says, under each panel.
_CLAIMS = {
    "veridicality": "the clause is true",
    "negraising": "negation goes inside",
    "belief": "subject believes it",
    "desire": "subject wants it",
    "object_belief": "object believes it",
    "object_desire": "object wants it",
}
POLARITY_WORDS = {"positive": "plain verb", "negative": "negated verb"}


def spoken(verbs: pd.Series) -> pd.Series:
    """Verbs as they are written in a sentence: `find out` for `find_out`."""
    return verbs.astype(str).str.replace("_", " ")


def usual_frames_first(pairs: pd.DataFrame) -> pd.DataFrame:
    """Order rows by `acceptability`, favouring *that S*: a map names a verb's first row."""
    finite = pairs["frame"].str.endswith("V that S")
    return pairs.iloc[(-pairs["acceptability"].fillna(0) - 0.2 * finite).argsort(kind="stable")]


def from_lexicon(table: pd.DataFrame) -> bool:
    """Whether scores are the lexicon's, which alone come with their raw means, or a study's."""
    return {"polarity", "mean", "sd"} <= set(table)


def plot_verbs(lexicon: pd.DataFrame, *, sort: bool = True) -> go.Figure:
    """A line for each verb and frame of the lexicon's rows or a study's scores, with intervals.

    There is a panel for each inference, and a colour for the plain and the negated verb. In each
    frame the verbs go by the score in which they differ most, or without `sort` keep their order.
    """
    cells = pool_cells(lexicon)
    cells = lexicon[PAIR].drop_duplicates().merge(cells)
    if cells.empty:
        raise FactiveError("There are no verbs to draw. Loosen the filter.")
    questions = cells["cell"].str.replace("_(positive|negative)", "", regex=True)
    asked = [name for name in _CLAIMS if questions.eq(name).any()]
    cells = cells.assign(
        line=line_names(cells),
        question=pd.Categorical(questions.map(cell_title), list(map(cell_title, asked))),
        polarity=pd.Categorical(cells["polarity"].map(POLARITY_WORDS), [*POLARITY_WORDS.values()]),
    )
    if sort:
        by_cell = cells.groupby("cell")["score"]
        telling = (by_cell.var(ddof=0) * by_cell.size()).idxmax()
        cells["order"] = -cells["score"].where(cells["cell"] == telling)
        cells["order"] = cells.groupby(PAIR)["order"].transform("mean")
        cells = cells.sort_values(["frame", "order", "verb"])
    figure = dots(
        cells,
        "score",
        "line",
        color="polarity",
        panel="question",
        across=6,
        guide=0.5,
        x_range=UNIT,
    )
    for number, name in enumerate(asked, start=1):
        figure.layout[f"xaxis{number}"].title.update(text=_CLAIMS[name], font_size=12)
    frames = cells["frame"].unique()
    frame = f"Frame: {plain(frames[0])}. " if len(frames) == 1 else ""
    return _with_source(figure, lexicon, f"{frame}Rated likelihood, with 95% intervals. ")


def _with_source(figure: go.Figure, scores: pd.DataFrame, note: str = "") -> go.Figure:
    figure.add_annotation(corner_note(note + SOURCE * from_lexicon(scores), "left"))
    return figure.add_annotation(SIMULATED) if is_simulated(scores) else figure


def line_names(pairs: pd.DataFrame) -> pd.Series:
    """Each row's verb, in its frame unless all rows have the same: *be pleased that S*."""
    verbs = spoken(pairs["verb"])
    if pairs["frame"].nunique() < 2:
        return verbs
    return pd.Series(list(map(_in_frame, verbs, pairs["frame"])), pairs.index)


def _in_frame(verb: str, frame: str) -> str:
    if frame not in FRAMES:
        return f"{verb} · {frame}"
    form = participle(verb) if FRAMES[frame].passive else verb
    return frame.removeprefix("NP ").replace("V", form, 1)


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
    x, y = choose("cell", x, CELLS), choose("cell", y, CELLS)
    points = usual_frames_first(verb_profiles(lexicon).dropna(subset=[x, y]))
    if points.empty:
        raise FactiveError(f"None of these verbs is rated for both {x} and {y}. Choose others.")
    if named is None:
        named = LANDMARKS if len(points) > _FEW_POINTS else len(points)
    figure = scatter(
        points, x, y, hover=["frame"], named=named, x_title=cell_title(x), y_title=cell_title(y)
    )
    return _with_source(figure, lexicon)


def save_figure(figure: go.Figure, path: PathLike, *, force: bool = False) -> None:
    """Save a figure as SVG, PDF or PNG, by the name's ending. This needs Chrome or Chromium."""
    import kaleido
    from kaleido.errors import BrowserClosedError, BrowserFailedError, ChromeNotFoundError

    kind = check_ending(path, ".svg", ".pdf", ".png").removeprefix(".")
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
    except (BrowserClosedError, BrowserFailedError, ChromeNotFoundError) as error:
        raise FactiveError(
            "Saving a figure needs Chrome or Chromium, and none would start. Install one, name "
            "it in BROWSER_PATH, or write an .html page and use the buttons above its figures."
        ) from error
    with replacing(path) as scratch:
        scratch.write_bytes(image)
