"""A page on which to search, sort, filter and map the lexicon's verbs."""

import json

import pandas as pd

from factive.errors import FactiveError
from factive.files import PathLike, check_ending, guard_output, write_text
from factive.grammar.verbs import inflect
from factive.lexicon.acceptability import ACCEPTABLE
from factive.lexicon.cells import CELLS, COMPONENTS, PAIR, add_examples, cell_title, pool_cells
from factive.lexicon.profiles import COMPONENT_WORDS, PROPERTIES, verb_profiles
from factive.report.page import CREDIT, render
from factive.report.style import COLORS, NAMES, RULE, TEMPLATE, corner_note
from factive.report.verbs import (
    LANDMARKS,
    SOURCE,
    from_lexicon,
    line_names,
    plot_verbs,
    usual_frames_first,
)

# A point takes the colour of the first of these that holds of it.
_COLORED = ("factive", "negraising", "implicative", "veridical", "antiveridical")


def write_explorer(lexicon: pd.DataFrame, path: PathLike, *, force: bool = False) -> None:
    """Write the lexicon, or some of its rows, as one page that opens offline."""
    if not from_lexicon(lexicon):
        raise FactiveError(
            "This page is for rows of the lexicon. For a study's scores, use `factive report`."
        )
    check_ending(path, ".html", ".htm")
    guard_output(path, force=force)
    figure = plot_verbs(lexicon)
    pairs = usual_frames_first(verb_profiles(lexicon)).reset_index(drop=True)
    cells = [cell for cell in CELLS if pairs[cell].notna().any()]
    properties = [name for name in PROPERTIES if pairs[f"is_{name}"].ne("").any()]
    components = [name for name in COMPONENTS if pairs[name].ne("").any()]
    titles = {name: cell_title(name) for name in (*cells, *PROPERTIES, *COMPONENTS)}
    items = add_examples(pool_cells(lexicon)).merge(pairs[PAIR].reset_index(names="pair"))
    lines = pd.Index(figure.layout.meta["lines"])
    data = {
        "pairs": _records(pairs),
        "lines": lines.get_indexer(pd.Index(line_names(pairs))).tolist(),
        "pasts": {verb: _past(verb) for verb in pairs["verb"].unique()},
        "items": _records(items[["pair", "cell", "low", "high", "n", "antecedent", "consequent"]]),
        "figure": json.loads(figure.to_json()),
        "cells": cells,
        "properties": properties,
        "components": components,
        "suffixes": list(COMPONENT_WORDS),
        "titles": titles | {"acceptability": "acceptability"},
        "colors": [*zip(_COLORED, COLORS, strict=False), ("other", RULE)],
        "landmarks": LANDMARKS,
        "acceptable": ACCEPTABLE,
        "template": TEMPLATE,
        "names": NAMES,
        "source": corner_note(SOURCE, "left"),
    }
    html = render(
        "explorer.html",
        title="What English verbs imply",
        subtitle=(
            f"{pairs['verb'].nunique():,} verbs, from {lexicon['n'].sum():,} ratings by people. "
            "A score runs from 0, unlikely, to 1, likely."
        ),
        credit=CREDIT,
        simulated=False,
        frames=pairs["frame"].value_counts().index,
        component_words=COMPONENT_WORDS,
        data=data,
    )
    write_text(path, html)


def _past(verb: str) -> str:
    """So that a search for *liked* or *found out* finds its verb."""
    head, *particles = verb.split("_")
    return " ".join([inflect(head).past, *particles])


def _records(table: pd.DataFrame) -> object:
    """Column names and rows, which is half the size of an object for each row."""
    return json.loads(table.to_json(orient="split", index=False, double_precision=4))
