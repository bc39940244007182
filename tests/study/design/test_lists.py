"""Balance as a property, counted here without the product's own balance table."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from factive import FactiveError, balance_table, make_lists
from factive.study.design import lists as module

NEGATION = ["antecedent_polarity", "consequent_polarity"]
CONFIGURATIONS = list(product(["positive", "negative"], repeat=2))


def gap(lists, *columns):
    """The largest difference between two lists in the count of one level."""
    counts = pd.crosstab(lists["list"], [lists[column] for column in columns] or 0)
    return (counts.max() - counts.min()).max()


def table(rows):
    items = pd.DataFrame(rows, columns=["verb", "frame", "inference", *NEGATION])
    return items.assign(item=[f"i{number}" for number in range(len(items))])


def crossed(frames_of_verbs, inferences=2, configurations=4):
    return table(
        (f"v{verb}", f"f{frame}", f"q{inference}", *negation)
        for verb, frames in enumerate(frames_of_verbs)
        for frame in sorted(frames)
        for inference in range(inferences)
        for negation in CONFIGURATIONS[:configurations]
    )


sizes, seeds = st.integers(1, 40), st.integers(0, 1000)
uneven_frames = st.lists(st.sets(st.integers(0, 4), min_size=1), min_size=1, max_size=17)
any_rows = st.lists(
    st.tuples(*map(st.sampled_from, ("abcdefg", "fgh", "bd", "pn", "pn"))), min_size=1, max_size=70
)


@given(uneven_frames, st.integers(1, 3), st.integers(1, 4), sizes, seeds)
def test_crossed_designs_are_even_in_every_factor(frames, inferences, configurations, size, seed):
    items = crossed(frames, inferences, configurations)
    lists = make_lists(items, size, seed=seed)
    assert sorted(lists["item"]) == sorted(items["item"])
    assert set(lists["list"]) == set(range(1, -(-len(items) // size) + 1))
    for factor in ([], ["verb"], NEGATION, ["inference"], ["frame"]):
        assert gap(lists, *factor) <= 1, factor


@given(any_rows, sizes, seeds)
def test_any_table_is_exact_in_size_verb_and_negation(rows, size, seed):
    lists = make_lists(table(rows), size, seed=seed)
    assert len(lists) == lists["item"].nunique() == len(rows)
    assert lists["list"].value_counts().max() <= size
    assert max(gap(lists), gap(lists, "verb"), gap(lists, *NEGATION)) <= 1


@given(uneven_frames, sizes, st.integers(1, 3))
def test_a_limit_per_verb_is_met_or_the_refusal_names_designs_that_work(frames, size, most):
    items = crossed(frames, configurations=2)
    try:
        designs = [(make_lists(items, size, max_per_verb=most), most)]
    except FactiveError as error:
        advice = str(error).partition("nearest")[2].replace(".", " ").split()
        smaller, larger = (int(advice[at + 1]) for at, word in enumerate(advice) if word == "=")
        designs = [
            (make_lists(items, smaller, max_per_verb=most), most),
            (make_lists(items, size, max_per_verb=larger), larger),
        ]
        for nearer in ((smaller + 1, most), (size, larger - 1)):
            with pytest.raises(FactiveError, match="cannot be met"):
                make_lists(items, nearer[0], max_per_verb=nearer[1])
    for lists, limit in designs:
        assert lists.value_counts(["list", "verb"]).max() <= limit


def test_the_seed_alone_decides():
    items = crossed([{0, verb % 3} for verb in range(13)])
    first = make_lists(items, seed=7)
    assert first.equals(make_lists(items.iloc[::-1], seed=7))
    other = first.merge(make_lists(items, seed=8), on="item")
    assert pd.crosstab(other["list_x"], other["list_y"]).to_numpy().max() < 20


@given(any_rows, st.integers(1, 5))
def test_the_balance_table_counts_any_lists_rightly(rows, count):
    lists = table(rows).assign(list=np.arange(len(rows)) ** 2 % count)
    factors = {"items": [], "negation": NEGATION}
    for row in balance_table(lists).itertuples():
        assert row.gap == gap(lists, *factors.get(row.factor, [row.factor]))


def test_an_unbalanced_result_is_never_returned(monkeypatch):
    monkeypatch.setattr(module, "even_out", lambda assigned, *_: np.sort(assigned))
    with pytest.raises(FactiveError, match="unbalanced"):
        make_lists(crossed([{0}] * 12))


def test_an_id_may_stand_only_once():
    with pytest.raises(FactiveError, match="'a' is there twice"):
        make_lists(pd.DataFrame({"item": ["a", "b", "a"]}))
