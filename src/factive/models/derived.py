"""Everyday sentence pairs whose labels follow by rule from the ratings of bleached items.

Nobody rated these pairs. They teach a model that a verb's inferences carry over to other words,
and what the datasets never show: negated consequents, and identical or unrelated sentences.
"""

import re
import tomllib
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from factive.grammar import FRAMES, INFERENCES, Placeholders, sentence_pair
from factive.grammar.phrases import finite, noun, participle

# How far, in logits, a welcome outcome raises the odds that someone wants it.
VALENCE_SHIFT = 0.8
UNRELATED = 0.5
_KINDS = {
    "same": 0.42,
    "negated": 0.17,
    "opposite": 0.09,
    "suspended": 0.12,
    "unrelated": 0.07,
    "identical": 0.025,
    "contradictory": 0.025,
    "stated": 0.04,
}
# How likely the clause {0} is, given each way of joining it to another.
_JOINS = {
    **dict.fromkeys(["{0}, and {1}", "{1}, but {0}", "{1} because {0}", "after {0}, {1}"], 0.98),
    **dict.fromkeys(["although {0}, {1}", "it is true that {0}", "{1}, even though {0}"], 0.98),
    **dict.fromkeys(["either {0} or {1}", "if {0}, then {1}", "nobody knows whether {0}"], 0.5),
    **dict.fromkeys(["it isn't true that {0}", "the rumour that {0} is false"], 0.02),
}
_POLARITIES = ("positive", "negative")
_THINK = {"": "think that", "s": "thinks that", "d": "thought that"}
# These items also yield the pairs of `_avow`, so they are drawn more often.
_OWN_BELIEF = ("NP V that S", "belief", "subject")
_ITEM = ["verb", "frame", "inference", "polarity", "target"]


class _Item(NamedTuple):
    verb: str
    frame: str
    inference: str
    polarity: str
    target: str
    score: float
    # What survives negation: of the item's two polarities and ½, the middle value.
    projected: float


class _Scene(NamedTuple):
    """`valence` is 1 for a welcome clause, -1 for an unwelcome one, and otherwise 0."""

    words: Placeholders
    tense: str
    valence: int
    opposite: Placeholders | None


def derive_pairs(
    examples: pd.DataFrame, count: int, rarity: Callable[[str], float], seed: int
) -> pd.DataFrame:
    """Draw about `count` pairs from the examples that name a verb, a known frame and an inference.

    `score` is on 0 to 1, in and out. `source` is the index of the example that a pair comes from.
    `rarity` gives a word's rank by frequency, so that common verbs are drawn more often.
    """
    items = _derivable(examples, rarity)
    expected = count * items["weight"] / items["weight"].sum()
    rows = []
    for source, *fields in items[list(_Item._fields)].itertuples():
        # With a generator for each item, other items' changes leave its pairs in the cache.
        random = Random(f"{seed} {examples.at[source, 'antecedent']!s} {fields[:5]}")
        for _ in range(int(expected[source] + random.random())):
            rows.append((source, *_derive(_Item(*fields), random)))
    return pd.DataFrame(rows, columns=["source", "kind", "antecedent", "consequent", "score"])


def _derivable(examples: pd.DataFrame, rarity: Callable[[str], float]) -> pd.DataFrame:
    items = (
        examples.reindex(columns=[*_ITEM, "consequent_polarity"])
        .astype(object)
        .fillna("")
        .astype(str)
    )
    items["score"] = examples["score"]
    items = items[
        (items["verb"] != "")
        & items["frame"].isin(FRAMES)
        & items["inference"].isin(INFERENCES)
        & items["polarity"].isin(["positive", "negative"])
        & (items["target"].isin(["", "subject"]) | items["frame"].str.contains("V (?:to )?NP"))
        & (items["consequent_polarity"] != "negative")
    ]
    both = items.groupby(["verb", "frame", "inference", "target"])
    middle = (
        both["score"].transform("min").clip(lower=0.5).clip(upper=both["score"].transform("max"))
    )
    projected = middle.where(both["polarity"].transform("nunique") > 1)
    # Everyday sentences are the acceptable ones, and most of them ask what is true.
    acceptability = examples.reindex(items.index, columns=["acceptability"])["acceptability"]
    natural = pd.to_numeric(acceptability, errors="coerce").rank(pct=True).fillna(0.5) ** 2
    ranks = {verb: rarity(participle(verb.split("_")[0])) for verb in items["verb"].unique()}
    natural /= np.sqrt(items["verb"].map(ranks).astype(float))
    share = items["inference"].map({"veridicality": 5, "belief": 2, "desire": 2.5, "negraising": 1})
    weight = share * natural / natural.groupby(items["inference"]).transform("sum")
    weight[(items[["frame", "inference", "target"]] == list(_OWN_BELIEF)).all(axis=1)] *= 3
    return items.assign(projected=projected, weight=weight)


@cache
def _vocabulary() -> dict[str, Any]:
    words = tomllib.loads(Path(__file__).with_name("everyday.toml").read_text(encoding="utf-8"))
    tables = {
        name: [line.split(" | ") for line in words[name].strip().splitlines()]
        for name in ("outcomes", "events")
    }
    subjects = [*words["people"], *(event[0] for event in tables["events"])]
    return words | tables | {"first_words": {subject.split()[0] for subject in subjects}}


def _scene(item: _Item, random: Random, valenced: bool) -> _Scene:
    vocabulary = _vocabulary()
    subject = random.choice(vocabulary["people"])
    other = random.choice([person for person in vocabulary["people"] if person != subject])
    ending = f" {random.choice(vocabulary['endings'])}" * (random.random() < 0.3)
    action, state = (random.choice(vocabulary[name]) + ending for name in ("actions", "states"))
    actor, *predicates = random.choice(vocabulary["outcomes" if valenced else "events"])
    sides = [Placeholders(subject, other, actor, p + ending, action, state) for p in predicates]
    # What speakers say of themselves in the present is left to `_avow`.
    tense = "present" if random.random() < 0.25 and subject not in ("I", "we") else "past"
    if not valenced or FRAMES[item.frame].controlled:
        return _Scene(sides[0], tense, 0, None)
    unwelcome = random.random() < 0.5
    return _Scene(sides[unwelcome], tense, -1 if unwelcome else 1, sides[not unwelcome])


def _derive(item: _Item, random: Random) -> tuple[str, str, str, float]:
    (kind,) = random.choices(list(_KINDS), list(_KINDS.values()))
    scene = _scene(item, random, random.random() < (0.75 if item.inference == "desire" else 0.45))
    if (*item[1:3], item.target) == _OWN_BELIEF and random.random() < 2 / 3:
        return "avowed", *_avow(item, scene, random)

    def pair(words: Placeholders = scene.words, **changes: str) -> tuple[str, str]:
        options = {"antecedent_polarity": item.polarity, "target": item.target} | changes
        return sentence_pair(*item[:3], tense=scene.tense, placeholders=words, **options)

    def with_valence(score: float) -> float:
        shift = VALENCE_SHIFT * scene.valence * (item.inference == "desire")
        return float(expit(logit(np.clip(score, 0.01, 0.99)) + shift))

    antecedent, consequent = pair()
    score = with_valence(item.score)
    if kind == "negated" and item.inference != "negraising":
        consequent, score = pair(consequent_polarity="negative")[1], 1 - score
    elif kind == "opposite" and scene.opposite and item.inference != "negraising":
        # Someone may believe, or want, neither a thing nor its opposite.
        power = 1 if item.inference == "veridicality" else 1.5
        consequent, score = pair(scene.opposite)[1], (1 - score) ** power
    elif kind == "suspended" and not np.isnan(item.projected):
        # What survives negation also survives a question, an "if" or a "perhaps".
        plain, negated = (pair(antecedent_polarity=p)[0] for p in _POLARITIES)
        antecedent = _suspend(plain, negated, random)
        score = with_valence(item.projected)
    elif kind == "unrelated":
        other = _scene(item, random, random.random() < 0.5).words
        consequent, score = random.choice([*pair(other), pair(other)[1]]), UNRELATED
    elif kind == "stated":
        return kind, *_state(scene, random)
    elif kind in ("identical", "contradictory"):
        side = random.randrange(2)
        name = ("antecedent_polarity", "consequent_polarity")[side]
        first, second = (pair(scene.words, **{name: p})[side] for p in random.sample(_POLARITIES, 2))
        same = kind == "identical"
        antecedent, consequent, score = first, first if same else second, float(same)
    else:
        kind = "same"
    if item.frame.endswith("that S") and kind in ("same", "negated", "suspended"):
        antecedent, consequent, score = _vary_clause(
            item, scene, antecedent, consequent, score, random
        )
    return kind, _embellish(antecedent, random), _retype(consequent, random), score


def _avow(item: _Item, scene: _Scene, random: Random) -> tuple[str, str, float]:
    """*I don't think that it rained*: hearers go most of the way with the speaker's belief."""
    item = item._replace(inference="veridicality", target="")
    tense = random.choice(["present", "present", "present", "past"])
    person = "first" if tense == "present" else "third"
    words = replace(scene.words, subject=random.choice(["I", "we"]))
    pair = sentence_pair(*item[:4], tense=tense, person=person, placeholders=words)
    score = 0.5 + (item.score - 0.5) * (0.8 if tense == "present" else 0.4)
    antecedent, consequent, score = _vary_clause(item, scene, *pair, score, random)
    return _embellish(antecedent, random), _retype(consequent, random), score


def _state(scene: _Scene, random: Random) -> tuple[str, str, float]:
    """Two plain clauses joined in some way, and one of them: no attitude verb is at stake."""
    actor, *predicates = random.choice(_vocabulary()["events"] + _vocabulary()["outcomes"])
    other = finite(noun(actor), random.choice(predicates), "past")
    clause, denial = (
        finite(noun(scene.words.clause_subject), scene.words.clause_verb, "past", negated)
        for negated in random.sample([False, True], 2)
    )
    pattern, score = random.choice(list(_JOINS.items()))
    consequent, score = (clause, score) if random.random() < 0.6 else (denial, 1 - score)
    antecedent = pattern.format(clause, other)
    return _embellish(_capital(antecedent), random), _retype(_capital(consequent), random), score


def _capital(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


def _lower(sentence: str) -> str:
    is_name = re.split(r"\W", sentence)[0] in _vocabulary()["first_words"]
    return sentence if is_name else sentence[0].lower() + sentence[1:]


def _suspend(plain: str, negated: str, random: Random) -> str:
    """Turn a statement into a question, a supposition or a possibility."""
    clause = _lower(plain).rstrip(".")
    forms = [f"Perhaps {clause}.", f"If {clause}, nobody will hear of it.", f"Suppose {clause}."]
    forms += [f"Maybe {clause}.", f"It would be odd if {clause}."]
    if parts := re.match(r"(.+?) (did|does|do|was|were|is|are)n't (.+)\.", _lower(negated)):
        subject, auxiliary, rest = parts.groups()
        rest = rest if auxiliary.startswith("d") else f"be {rest}"
        forms += [f"{auxiliary.title()} {subject} {parts[3]}?"] * 4
        forms += [_capital(f"{subject} {modal} {rest}") for modal in ("might", "may", "could")]
    return random.choice(forms)


def _vary_clause(
    item: _Item, scene: _Scene, antecedent: str, consequent: str, score: float, random: Random
) -> tuple[str, str, float]:
    """Give a that-clause another tense or a negation, and now and then drop its *that*."""
    actor, predicate = noun(scene.words.clause_subject), scene.words.clause_verb
    past = finite(actor, predicate, "past")
    negated = finite(actor, predicate, "past", negated=True)
    perfect = f"{actor.text} had {participle(predicate)}"
    tenses = [finite(actor, predicate, tense) for tense in ("present", "will", "would")]
    clause = random.choice([past, past, past, perfect, negated, *tenses[: random.choice([1, 3])]])
    restated = re.compile(re.escape(past) + r"\.$", re.IGNORECASE)
    if item.inference == "veridicality" and restated.match(consequent):
        # A negated clause is asked about either as it stands or without its negation.
        if clause == negated and random.random() < 0.5:
            score = 1 - score
        else:
            consequent = _capital(clause)
    elif item.inference == "belief":
        consequent = restated.sub(f"{clause}.", consequent)
        if random.random() < 0.2:
            consequent = re.sub(r"believe(d|s|) that", lambda m: _THINK[m[1]], consequent, count=1)
    else:
        clause = random.choice([past, perfect])
    linked = clause if random.random() < 0.25 else f"that {clause}"
    return antecedent.replace(f"that {past}", linked), consequent, score


def _embellish(antecedent: str, random: Random) -> str:
    """Surround a sentence with words that change none of its inferences."""
    vocabulary = _vocabulary()
    if random.random() < 0.3:
        antecedent = f"{random.choice(vocabulary['openings'])}, {_lower(antecedent)}"
    before, after = random.choices([(0, 0), (1, 0), (2, 0), (1, 1)], [78, 10, 9, 3])[0]
    asides = random.sample(vocabulary["asides"], before + after)
    sentences = [*asides[:before], antecedent, *asides[before:]]
    if before and random.random() < 0.25:
        sentences = [f"{'AB'[turn % 2]}: {sentence}" for turn, sentence in enumerate(sentences)]
    return _retype(" ".join(sentences), random)


def _retype(text: str, random: Random) -> str:
    """Spell a sentence as someone else might."""
    if random.random() < 0.35:
        text = re.sub(r"\b(did|does|do|was|were|is|are|would)n't", r"\1 not", text)
    if random.random() < 0.08:
        text = _lower(text).rstrip(".")
    return text
