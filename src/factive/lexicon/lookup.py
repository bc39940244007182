"""Find a typed verb in the lexicon, or have a model stand in for the ratings that it lacks."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
import pandas as pd

from factive.errors import FactiveError, did_you_mean, listing
from factive.grammar import FRAMES, add_sentences, parse_frame, verb_lemma
from factive.lexicon.cells import CELLS, POLARITIES, pool_cells
from factive.lexicon.profiles import verb_profiles
from factive.lexicon.similarity import similar_verbs

# Takes `antecedent` and `consequent`, and adds `score`, `low` and `high`.
Predictor = Callable[[pd.DataFrame], pd.DataFrame]

DEFAULT_FRAME = "NP V that S"
TYPO_LIKENESS = 0.75  # of difflib's ratio: two swapped letters in a word of four


@dataclass(frozen=True)
class VerbProfile:
    """All that is known of one verb, with its best-attested frame first."""

    verb: str
    words: pd.DataFrame
    """A row for each frame, as `verb_profiles` gives them, and `predicted`."""
    scores: pd.DataFrame
    """A row for each frame and cell, as `pool_cells` gives them, with an example and `predicted`."""
    similar: list[str]
    """The rated verbs with the nearest profiles."""
    predicted: bool
    """Whether the scores are a model's, with 80% intervals, and not people's, with 95% ones."""


def read_verb(text: str, known: Collection[str]) -> str:
    """Spell a verb as the lexicon does: `Found out`, `find-out` and `to find out` are one."""
    words = re.sub(r"^(be|is|was|am|are|were) +(?=\w)", "", text.strip(" ,.;'\"").casefold())
    unhyphenated = verb_lemma(words.replace("-", " "), known)
    return unhyphenated if unhyphenated in known else verb_lemma(words, known)


def unrated_message(verb: str, known: Collection[str]) -> str:
    """Say that nobody rated a verb, and which rated ones are spelled like it."""
    return f"The lexicon has no ratings of {verb!r}.{did_you_mean(verb, known)}"


def look_up(
    text: str, frame: str | None, lexicon: pd.DataFrame, predictor: Predictor, trust_spelling: bool
) -> VerbProfile:
    """Profile a verb from `lexicon`, and from `predictor` if that lacks the verb or the frame."""
    known = set(lexicon["verb"].unique())
    verb = read_verb(text, known)
    frame = None if frame is None else parse_frame(frame).name
    rated = lexicon[lexicon["verb"] == verb]
    items = rated[rated["frame"] == frame] if frame else rated
    if predicted := items.empty:
        if rated.empty:
            lack = unrated_message(verb, known)
            verb = _new_lemma(verb, known, trust_spelling)
        else:
            frames = listing(rated["frame"].unique(), len(FRAMES))
            lack = f"The lexicon has {verb!r} in {frames}, but not in {frame}."
        try:
            items = _predict_items(verb, frame or DEFAULT_FRAME, predictor)
        except FactiveError as error:
            raise FactiveError(f"{lack} Its scores could not be predicted. {error}") from error
    others = lexicon[(lexicon["verb"] != verb) & lexicon["frame"].isin(items["frame"])]
    cells = pool_cells(pd.concat([items, others], ignore_index=True))
    scores = _in_reading_order(cells[cells["verb"] == verb])
    words = scores[["frame"]].drop_duplicates().merge(verb_profiles(items))
    return VerbProfile(
        verb,
        words.assign(predicted=predicted),
        add_sentences(scores, "letters").assign(predicted=predicted),
        similar_verbs(verb, cells),
        predicted,
    )


def _new_lemma(verb: str, known: Collection[str], trust_spelling: bool) -> str:
    """The base form of an unrated verb. A likely typo is refused: its scores would mislead."""
    from lemminflect import getAllLemmas, getAllLemmasOOV

    if not re.fullmatch(r"[^\W\d_]{1,30}([_-][^\W\d_]{1,30}){0,3}", verb):
        raise FactiveError(f"{verb!r} is not a verb. Give one such as know or 'find out'.")
    head, *particles = verb.split("_")
    lemmas = getAllLemmas(head, "VERB").get("VERB", ())
    close = get_close_matches(verb, known, cutoff=TYPO_LIKENESS)
    if close and not lemmas and not trust_spelling:
        raise FactiveError(
            f"{unrated_message(verb, close)} If it is spelled right, pass --predict to have the "
            "model predict its scores."
        )
    if not lemmas and head.endswith(("ed", "ing")):
        lemmas = getAllLemmasOOV(head, "VERB")["VERB"]
    return "_".join([head if head in lemmas or not lemmas else lemmas[0], *particles])


def _predict_items(verb: str, frame: str, predictor: Predictor) -> pd.DataFrame:
    targets = ("subject", "object") if FRAMES[frame].object else ("subject",)
    questions = [
        *(("veridicality", polarity, "") for polarity in POLARITIES),
        ("negraising", "negative", ""),
        *((i, p, t) for i in ("belief", "desire") for p in POLARITIES for t in targets),
    ]
    items = pd.DataFrame(questions, columns=["inference", "polarity", "target"])
    items = items.assign(verb=verb, frame=frame, se=np.nan, n=0)
    answers = predictor(add_sentences(items)[["antecedent", "consequent"]])
    return items.assign(**{name: answers[name].to_numpy() for name in ("score", "low", "high")})


def _in_reading_order(cells: pd.DataFrame) -> pd.DataFrame:
    """Frames with more kinds of inference rated come first, then the more acceptable ones."""
    frames = cells.groupby("frame")
    order = pd.DataFrame(
        {
            "kinds": -frames["inference"].transform("nunique"),
            "oddness": -frames["acceptability"].transform("mean"),
            "frame": cells["frame"],
            "cell": cells["cell"].map(CELLS.index),
        }
    )
    return cells.loc[order.sort_values(list(order.columns)).index].reset_index(drop=True)
