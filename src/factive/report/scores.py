"""The sections on a study's scores: by verb, by item, and against the lexicon."""

from collections.abc import Sequence
from textwrap import shorten

import numpy as np
import pandas as pd

from factive.lexicon import load_lexicon
from factive.report.figures import UNIT, dots, scatter
from factive.report.page import Block, Chart, Facts, Section, Table
from factive.study.truth import match_lexicon
from factive.tables import ITEM_COLUMNS

MOST_FRAME_FIGURES = 4
MOST_ITEMS_DRAWN = 30_000

# By whether the antecedent and the consequent are negated.
_CONFIGURATIONS = {
    (False, False): "neither negated",
    (True, False): "antecedent negated",
    (False, True): "consequent negated",
    (True, True): "both negated",
}
_INTERVALS = "Dots are scores, and bars their 95% intervals."


def label_items(scores: pd.DataFrame) -> pd.DataFrame:
    """Give scores every item column, as text, and a `label`: the verb, or else the item's id."""
    described = scores.reindex(columns=ITEM_COLUMNS).astype(object).fillna("").astype(str)
    label = described["verb"].str.replace("_", " ")
    return scores.assign(**described, label=label.where(label != "", scores["item"].astype(str)))


def score_sections(scores: pd.DataFrame, distributions: Sequence[Block]) -> list[Section]:
    """The sections for the result of `label_items`, leaving out those that it has no data for."""
    used = [name for name in ITEM_COLUMNS if scores[name].ne("").any()]
    sentences = [name for name in ("antecedent", "consequent") if name in used]
    table = scores[[*(sentences or ["item", *used]), "n", "score", "low", "high"]]
    caption = "`factive normalize` writes the scores with all their columns."
    sections = [Section("Scores", [*distributions, Table(table, "Every item", caption)])]
    drawn = scores.head(MOST_ITEMS_DRAWN)
    has_verb = drawn["verb"] != ""
    if has_verb.any():
        sections.append(Section("Verbs", _by_verb(drawn[has_verb], sentences)))
    if not has_verb.all():
        sections.append(Section("Items", [_by_item(drawn[~has_verb], sentences)]))
    if len(drawn) < len(scores):
        sections.append(Section("", [f"Only the first {len(drawn):,} items are drawn above."]))
    if has_verb.any():
        sections.append(Section("Against the lexicon", _against_lexicon(scores, sentences)))
    return sections


def _by_verb(scores: pd.DataFrame, sentences: list[str]) -> list[Block]:
    negated = scores[["antecedent_polarity", "consequent_polarity"]].map(str.casefold) == "negative"
    scores = scores.assign(
        negation=[_CONFIGURATIONS[tuple(pair)] for pair in negated.to_numpy().tolist()],
        rank=negated.to_numpy() @ [1, 2],
        question=_joined(scores, ["inference", "target"], ": "),
    )
    if scores["frame"].nunique() > MOST_FRAME_FIGURES:
        return [_verb_chart(scores, "", sentences)]
    return [_verb_chart(rows, str(frame), sentences) for frame, rows in scores.groupby("frame")]


def _verb_chart(scores: pd.DataFrame, frame: str, sentences: list[str]) -> Chart:
    scores = scores.assign(line=_joined(scores, ["label", "frame", "tense", "person"], " · "))
    # Verbs in order of their score in the first panel, so that a pattern shows.
    scores = scores.sort_values(["question", "rank", "score"], ascending=[True, True, False])
    figure = dots(
        scores,
        "score",
        "line",
        hover=[*sentences, "n"],
        color="negation" if scores["rank"].any() else None,
        panel="question" if scores["question"].ne("").any() else None,
        guide=0.5,
        x_range=UNIT,
        x_title="likelihood of the inference",
    )
    title = "Each verb across the negation configurations" if scores["rank"].any() else "Each verb"
    return Chart(figure, f"{title}: {frame}" if frame else title, _INTERVALS)


def _joined(scores: pd.DataFrame, columns: list[str], separator: str) -> pd.Series:
    """The first column, then those of the others that tell rows apart."""
    telling = [name for name in columns[1:] if scores.loc[scores[name] != "", name].nunique() > 1]
    rows = scores[[columns[0], *telling]].to_numpy().tolist()
    return pd.Series([separator.join(filter(None, row)) for row in rows], scores.index)


def _by_item(scores: pd.DataFrame, sentences: list[str]) -> Chart:
    rows = scores[sentences].to_numpy().tolist()
    texts = pd.Series([" → ".join(shorten(s, 44, placeholder=" …") for s in row) for row in rows])
    ids = scores["label"].reset_index(drop=True)
    # Sentences name an item better than its id does, if they name no other.
    lines = texts.mask(texts.duplicated(keep=False), (texts + " " + ids).str.strip())
    scores = scores.assign(line=lines.where(texts != "", ids).to_numpy())
    figure = dots(
        scores.sort_values("score", ascending=False),
        "score",
        "line",
        hover=["item", *sentences, "n"],
        guide=0.5,
        x_range=UNIT,
    )
    return Chart(figure, "Each item", _INTERVALS)


def _against_lexicon(scores: pd.DataFrame, sentences: list[str]) -> list[Block]:
    known = match_lexicon(scores, load_lexicon(sentences=False))["score"]
    both = scores.assign(lexicon=known.where(scores["consequent_polarity"] != "negative"))
    both = both.dropna(subset="lexicon").sort_values("inference")
    if both.empty:
        return [
            "None of these items is in the lexicon. An item is looked up by its verb, frame, "
            "inference, polarities, target, tense and person."
        ]
    gaps = both["score"] - both["lexicon"]
    facts = {"items in the lexicon": f"{len(both):,} of {len(scores):,}"}
    if both[["score", "lexicon"]].nunique().min() > 2:
        facts["correlation"] = f"{both['score'].corr(both['lexicon']):.2f}"
    facts["mean absolute difference"] = f"{np.abs(gaps).mean():.2f}"
    figure = scatter(
        both,
        "lexicon",
        "score",
        label="label",
        hover=[*sentences, "frame"],
        panel="inference",
        diagonal=True,
        named=4,
        x_title="the lexicon’s score",
        y_title="this study’s score",
    )
    caption = "The verbs farthest from the diagonal are named."
    if "simulated" in scores:
        caption += " Simulated participants rate the lexicon’s scores, so they agree by design."
    return [Facts(facts), Chart(figure, "This study against the lexicon", caption)]
