"""The scores that simulated participants rate around: the lexicon's, or a stated assumption."""

import numpy as np
import pandas as pd

from factive.lexicon import load_lexicon

# Where a score may come from, in the order tried, with the columns that must agree.
_MATCHES = {
    "lexicon": ["inference", "polarity", "verb", "target", "frame", "tense", "person"],
    "other tense": ["inference", "polarity", "verb", "target", "frame"],
    "other frames": ["inference", "polarity", "verb", "target"],
}
_DEFAULTS = {"polarity": "positive", "tense": "past", "person": "third"}
_SOURCES = {
    "lexicon": "with the lexicon's score",
    "other tense": "with the lexicon's score for another tense or person",
    "other frames": "not in the lexicon, given the verb's mean over its other frames",
    "mirrored": "with a negated consequent, given 1 minus the score of the plain one",
    "drawn": "not in the lexicon, given the score of a random item of their kind",
}


def match_lexicon(
    items: pd.DataFrame, lexicon: pd.DataFrame, match: str = "lexicon"
) -> pd.DataFrame:
    """The lexicon's `score` and `acceptability` for each row of `items`, NaN where it has none."""
    keys = _MATCHES[match]
    known = lexicon.groupby(keys)[["score", "acceptability"]].mean()
    return _keys(items).join(known, on=keys)[known.columns]


def true_scores(items: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    """Give each row of `items` a `true_score`, a `true_acceptability` and a `true_source`.

    Items need no column at all: a score that cannot be looked up is drawn
    from the lexicon's items of the same inference and polarity, or from all of them.
    """
    lexicon = load_lexicon(sentences=False)
    truth = pd.DataFrame({"score": np.nan, "acceptability": np.nan, "source": "drawn"}, items.index)
    for match in _MATCHES:
        found = match_lexicon(items, lexicon, match).assign(source=match)
        truth.update(found[truth["score"].isna() & found["score"].notna()])
    keys = _keys(items)
    kinds = dict(iter(lexicon.groupby(["inference", "polarity"])["score"]))
    for kind, rows in keys[truth["score"].isna()].groupby(["inference", "polarity"]):
        truth.loc[rows.index, "score"] = random.choice(kinds.get(kind, lexicon["score"]), len(rows))
    mirrored = keys["consequent_polarity"] == "negative"
    truth.loc[mirrored, "score"] = 1 - truth["score"]
    truth.loc[mirrored & (truth["source"] != "drawn"), "source"] = "mirrored"
    return truth.fillna({"acceptability": lexicon["acceptability"].median()}).add_prefix("true_")


def describe_sources(judgments: pd.DataFrame) -> list[str]:
    """Say how many simulated test items had their true score from each source."""
    counts = judgments.drop_duplicates("item")["true_source"].value_counts()
    return [f"Items {how}: {counts[name]:,}." for name, how in _SOURCES.items() if name in counts]


def _keys(items: pd.DataFrame) -> pd.DataFrame:
    """The lexicon's key columns, with those that a study leaves out or empty filled in."""
    keys = items.reindex(columns=[*_MATCHES["lexicon"], "consequent_polarity"])
    keys["polarity"] = items.get("antecedent_polarity")
    keys = keys.astype(object).fillna("").astype(str)
    keys = keys.replace({name: {"": value} for name, value in _DEFAULTS.items()})
    untargeted = keys["inference"].isin(["belief", "desire"]) & (keys["target"] == "")
    keys.loc[untargeted, "target"] = "subject"
    return keys
