"""The sanity checks and practice items that every list holds beside its test items."""

import re
from dataclasses import replace
from itertools import islice, product
from typing import Literal

import numpy as np
import pandas as pd

from factive.grammar import FRAMES, Placeholders, sentence_pair
from factive.grammar.placeholders import choose_placeholders
from factive.study.design.lists import make_lists
from factive.study.spec import KnownPair, Spec

# None is in MegaAcceptability, so even the bulk study meets no verb twice in a list.
CHECK_VERBS = (
    *("write_down", "make_sure", "work_out", "hypothesize", "jot_down", "spell_out"),
    *("reconfirm", "let_slip", "postulate", "note_down", "type_out", "blurt_out"),
)
# Antecedent and consequent. High and low alternate, and negation foretells neither.
_CHECK_POLARITIES = (
    ("positive", "positive"),
    ("positive", "negative"),
    ("negative", "negative"),
    ("negative", "positive"),
)
_FRAMES = ("NP V that S", "NP V that S[+future]")
# With such a subject, "Someone did" and "Someone didn't" can both be true.
_INDEFINITE = re.compile(r"(an?|another|many|several|few) (?!particular)|some", re.IGNORECASE)


def complete_lists(items: pd.DataFrame, spec: Spec, after: int = 0) -> pd.DataFrame:
    """Balanced lists of `items` with their practice and checks, numbered on from `after`."""
    tests = make_lists(items, spec.lists.size, max_per_verb=spec.lists.max_per_verb, seed=spec.seed)
    return add_checks(tests.assign(list=tests["list"] + after), spec)


def make_checks(spec: Spec) -> tuple[KnownPair, ...]:
    """The study's own checks, or ones whose consequent repeats the antecedent or negates it."""
    if spec.checks:
        return spec.checks
    words = choose_placeholders(spec.items.placeholders[0], "belief", FRAMES[_FRAMES[0]])
    if _INDEFINITE.match(words.subject):
        words = replace(words, subject=Placeholders.subject)
    checks = []
    choices = product(_FRAMES, CHECK_VERBS)
    for number, (frame, verb) in enumerate(islice(choices, spec.lists.checks)):
        first, second = (
            sentence_pair(verb, frame, "belief", polarity, placeholders=words)[0]
            for polarity in _CHECK_POLARITIES[number % len(_CHECK_POLARITIES)]
        )
        expected: Literal["high", "low"] = "high" if first == second else "low"
        checks.append(KnownPair(antecedent=first, consequent=second, expected=expected))
    return tuple(checks)


def add_checks(tests: pd.DataFrame, spec: Spec) -> pd.DataFrame:
    """Complete each list of `tests`: practice first, and the checks spread through the rest."""
    rng = np.random.default_rng(spec.seed)
    by_list = tests.groupby("list")
    # A row's place is how far through its list it comes, from 0 to 1.
    place = (by_list.cumcount() + 0.5) / by_list["item"].transform("size")
    parts = [tests.assign(kind="test", _place=place)]
    lists = tests[["list"]].drop_duplicates()
    if spec.practice:
        parts.append(lists.merge(_rows(spec.practice, "practice"), how="cross").assign(_place=-1))
    if checks := make_checks(spec):
        # Each check falls somewhere in the middle half of its own stretch of the list.
        stretch = rng.permuted(np.tile(np.arange(len(checks)), (len(lists), 1)), axis=1).ravel()
        places = (stretch + rng.uniform(0.25, 0.75, len(stretch))) / len(checks)
        parts.append(lists.merge(_rows(checks, "check"), how="cross").assign(_place=places))
    rows = pd.concat(parts).sort_values(["list", "_place"], ignore_index=True)
    columns = ["list", "kind", *tests.columns.drop("list"), "expected"]
    return rows.reindex(columns=columns).fillna("").astype(str)


def _rows(pairs: tuple[KnownPair, ...], kind: str) -> pd.DataFrame:
    return pd.DataFrame(
        [(kind, p.id_as(kind), p.antecedent, p.consequent, p.expected) for p in pairs],
        columns=["kind", "item", "antecedent", "consequent", "expected"],
    )
