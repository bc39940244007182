"""Choose the part of the lexicon that fits a pattern."""

from collections.abc import Collection, Iterable

import pandas as pd

from factive.errors import FactiveError, did_you_mean, listing
from factive.grammar import INFERENCES, parse_frame
from factive.lexicon.cells import COMPONENTS, PAIR, POLARITIES
from factive.lexicon.lookup import read_verb, unrated_message
from factive.lexicon.profiles import COMPONENT_WORDS, PROPERTIES, verb_profiles

# One value, several, or several in one text with commas between them.
Values = str | Iterable[str] | None

_SUFFIX_OF_WORD = {word: suffix for suffix, words in COMPONENT_WORDS.items() for word in words}


def filter_lexicon(
    lexicon: pd.DataFrame,
    *,
    verb: Values = None,
    frame: Values = None,
    inference: Values = None,
    polarity: Values = None,
    min_acceptability: float = 0.0,
    or_unclear: bool = False,
    **pattern: bool | Values,
) -> pd.DataFrame:
    """The items of each verb in each frame where it fits the whole pattern.

    >>> filter_lexicon(load_lexicon(), factive=True, desire="reverses")  # doctest: +SKIP

    `factive`, `veridical`, `antiveridical`, `implicative` and `negraising` take True or False;
    an unclear or unrated case fits neither. `belief`, `desire`, `object_belief` and
    `object_desire` take words that must all hold: foregrounded, backgrounded, absent, unclear;
    reverses, cancelled, survives; positive, negative. `verb`, `frame`, `inference` and `polarity`
    keep the rows with any of their values, and do not change what fits the pattern. `or_unclear`
    also keeps the verbs whose ratings leave it open whether they fit.
    """
    if not 0 <= min_acceptability <= 1:
        raise FactiveError(f"The least acceptability runs from 0 to 1, not {min_acceptability}.")
    wanted = {
        "verb": _rated_verbs(verb, set(lexicon["verb"].unique())),
        "frame": [parse_frame(name).name for name in _split(frame)],
        "inference": [_choose("inference", name, INFERENCES) for name in _split(inference)],
        "polarity": [_choose("polarity", name, POLARITIES) for name in _split(polarity)],
    }
    keep = pd.Series(True, index=lexicon.index)
    for column, values in wanted.items():
        if values:
            keep &= lexicon[column].isin(values)
    conditions = [pair for name, value in pattern.items() for pair in _conditions(name, value)]
    if conditions or min_acceptability:
        profiles = verb_profiles(lexicon).set_index(PAIR)
        fits = profiles["acceptability"].fillna(0) >= min_acceptability
        for column, word in conditions:
            fits &= (profiles[column] == word) | (or_unclear & _is_open(profiles, column))
        keep &= pd.MultiIndex.from_frame(lexicon[PAIR]).isin(profiles.index[fits])
    return lexicon[keep].reset_index(drop=True)


def _conditions(name: str, value: bool | Values) -> list[tuple[str, str]]:
    """The columns of `verb_profiles` that a filter concerns, with the word each must hold."""
    name = _choose("filter", name, [*PROPERTIES, *COMPONENTS])
    if value is None:
        return []
    if name in PROPERTIES:
        if not isinstance(value, bool):
            raise FactiveError(f"The filter {name} is True or False, not {value!r}.")
        return [(f"is_{name}", "yes" if value else "no")]
    texts = _split(str(value) if isinstance(value, bool) else value)
    words = [_choose(f"word for {name}", text, _SUFFIX_OF_WORD) for text in texts]
    return [(name + _SUFFIX_OF_WORD[word], word) for word in words]


def _is_open(profiles: pd.DataFrame, column: str) -> pd.Series:
    """Where a word is unclear, or is empty because it is unclear that the component is there."""
    component = column.removesuffix("_sign").removesuffix("_negated")
    words = profiles[column]
    return words.where(words != "", profiles[component]) == "unclear"


def _rated_verbs(texts: Values, known: Collection[str]) -> list[str]:
    verbs = [read_verb(text, known) for text in _split(texts)]
    if unknown := [verb for verb in verbs if verb not in known]:
        raise FactiveError(unrated_message(unknown[0], known))
    return verbs


def _split(values: Values) -> list[str]:
    texts = [values] if isinstance(values, str) else [] if values is None else values
    return [part.strip() for text in texts for part in text.split(",") if part.strip()]


def _choose(kind: str, text: str, choices: Collection[str]) -> str:
    value = text.casefold().replace("-", "")
    if value not in choices:
        raise FactiveError(
            f"{text!r} is no {kind}.{did_you_mean(value, choices)} "
            f"Choose from: {listing(choices, len(choices))}."
        )
    return value
