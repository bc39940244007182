"""Compute the shipped tables from the raw MegaAttitude archives.

Every participant is kept: the normalization weighs each by how well they rate, and leaving out
non-native speakers or those who failed checks predicts held-out ratings no better.
"""

import pandas as pd

from factive.files import PathLike
from factive.grammar import add_sentences
from factive.progress import track
from factive.ratings.normalization import normalize
from factive.ratings.scales import Scale
from factive.readers.megaattitude import read_megaattitude

DECIMALS = 4
COLUMNS = (
    *("item", "verb", "frame", "polarity", "inference", "target", "tense", "person"),
    *("score", "se", "n", "low", "high", "latent", "acceptability", "mean", "sd"),
)
_SLIDER = Scale.parse("0-1")
# Each dataset's scale for the inference, and for acceptability if it asked about that too.
_SCALES = {
    "veridicality": (Scale.parse("no,maybe,yes"), Scale.parse("1-7")),
    "negraising": (_SLIDER, _SLIDER),
    "intensionality": (_SLIDER, None),
}


def build_lexicon(data: PathLike | None = None) -> pd.DataFrame:
    """What `load_lexicon` gives, from the archives in the folder `data` or from downloads."""
    parts = []
    for dataset in track(_SCALES, "Normalizing"):
        judgments = read_megaattitude(dataset, data)
        if "conditional" in judgments:
            judgments = judgments[~judgments["conditional"]]
        parts.append(_score_items(judgments, *_SCALES[dataset], data))
    return _finish(pd.concat(parts))


def build_pilots(data: PathLike | None = None) -> pd.DataFrame:
    """What `load_pilots` gives, from the archives in the folder `data` or from downloads."""
    judgments = read_megaattitude("validation", data).query("valence == 'neutral'")
    items = _finish(_score_items(judgments, _SLIDER, None, data))
    transitive = judgments["item"][judgments["transitivity"] == "transitive"]
    items.insert(len(COLUMNS), "pilot", 1 + items["item"].isin(transitive))
    return items


def _score_items(
    judgments: pd.DataFrame, scale: Scale, acceptability_scale: Scale | None, data: PathLike | None
) -> pd.DataFrame:
    scores = normalize(judgments, scale=scale, keep_repeats=True).set_index("item")
    if acceptability_scale:
        ratings = judgments.assign(response=judgments["acceptability"])
        scores["acceptability"] = normalize(ratings, scale=acceptability_scale).set_index("item")[
            "score"
        ]
    else:
        a = normalize(read_megaattitude("acceptability", data), scale="1-7", keep_repeats=True)
        scores = scores.join(
            a.groupby(["verb", "frame"])["score"].mean().rename("acceptability"),
            on=["verb", "frame"],
        )
    return scores.join(_raw_summary(judgments, scale)).reset_index()


def _raw_summary(judgments: pd.DataFrame, scale: Scale) -> pd.DataFrame:
    """Each item's mean and sd, which no model has touched, as a target for evaluating models."""
    values = scale.to_unit(judgments)
    if (judgments["inference"] == "negraising").all():
        # On this slider people differ more in where they sit than verbs do.
        values += values.mean() - values.groupby(judgments["participant"]).transform("mean")
    return values.groupby(judgments["item"]).agg(mean="mean", sd="std")


def _finish(items: pd.DataFrame) -> pd.DataFrame:
    table = items.rename(columns={"antecedent_polarity": "polarity"})[list(COLUMNS)]
    return add_sentences(
        table.sort_values(["verb", "frame", "item"], ignore_index=True).round(DECIMALS)
    )
