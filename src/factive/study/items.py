"""A study's test items: its verbs crossed with its conditions, or its own sentence pairs."""

from itertools import product
from pathlib import Path

import pandas as pd

from factive.errors import FactiveError, listing
from factive.grammar import FRAMES, add_sentences
from factive.study.ids import item_id
from factive.study.pairs import read_pairs
from factive.study.spec import Items
from factive.study.verbs import verb_frames
from factive.tables import ITEM_COLUMNS

MAX_ITEMS = 500_000
# The polarities of antecedent and consequent in each negation configuration.
POLARITIES = {
    "neither": ("positive", "positive"),
    "antecedent": ("negative", "positive"),
    "consequent": ("positive", "negative"),
    "both": ("negative", "negative"),
}


def make_items(settings: Items, folder: Path) -> tuple[pd.DataFrame, list[str]]:
    """The items table, and notes for the experimenter. Files are looked for in `folder`."""
    if settings.pairs:
        items = read_pairs(folder / settings.pairs)
        _check_count(len(items))
        return items, []
    pairs, notes = verb_frames(settings, folder)
    conditions = {frame: _conditions(settings, frame) for frame in {frame for _, frame in pairs}}
    _check_count(sum(len(conditions[frame]) for _, frame in pairs))
    rows = [(verb, frame, *rest) for verb, frame in pairs for rest in conditions[frame]]
    items = add_sentences(pd.DataFrame(rows, columns=ITEM_COLUMNS[2:]), settings.placeholders)
    items = items[list(ITEM_COLUMNS)]
    if missing := [name for name in settings.inferences if not items["inference"].eq(name).any()]:
        remedy = (
            'Neg-raising needs a negated antecedent: add "antecedent" to negation.'
            if missing[0] == "negraising"
            else 'No frame has an object: add "subject" to targets, or add such a frame.'
        )
        raise FactiveError(f"The study would have no item for {listing(missing)}. {remedy}")
    if unused := sorted(frame for frame, found in conditions.items() if not found):
        notes.append(f"No items in {listing(unused)}: there is no object to ask about.")
    ids = [item_id(row[2], *row) for row in items.to_numpy().tolist()]
    items.insert(0, "item", ids)
    return items, notes


def _conditions(settings: Items, frame: str) -> list[tuple[str, ...]]:
    """What each verb in a frame is crossed with: the item columns from `inference` on."""
    holders = [target for target in settings.targets if target == "subject" or FRAMES[frame].object]
    return [
        (inference, target, *POLARITIES[negation], tense, person)
        for inference in settings.inferences
        for target in (holders if inference in ("belief", "desire") else [""])
        for negation, tense, person in product(settings.negation, settings.tenses, settings.persons)
        if inference != "negraising" or POLARITIES[negation][0] == "negative"
    ]


def _check_count(items: int) -> None:
    if items > MAX_ITEMS:
        raise FactiveError(
            f"The study would have {items:,} items, and the limit is {MAX_ITEMS:,}. "
            "Use fewer verbs, frames or conditions, or split it into several studies."
        )
