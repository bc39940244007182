"""What follows from who rated what.

When the same ten people rate one list, high ratings may come from the people or from the list.
The lists are not needed by name: each item's own raters stand for its list.
"""

import numpy as np

from factive.ratings.judgments import Codes, Floats, Ratings

_OVERLAP_SAMPLE = 50_000


def list_leanings(ratings: Ratings) -> Floats:
    """How far each item's list lies from the others, in standard deviations of the items.

    That is the raters' mean response to everything, shrunk by the share of its variance which
    belongs to the lists: the covariance of two ratings that differ in both rater and item.
    """
    who, item = ratings.participant, ratings.item
    y = ratings.value - ratings.value.mean()
    count, raters, total = ratings.by_participant(), ratings.by_item(), ratings.by_participant(y)
    elsewhere = (total[who] - y) / np.maximum(count - 1, 1)[who]
    of_lists = _across_raters(ratings, y, elsewhere)
    of_items = _across_raters(ratings, y, y)
    if min(of_lists, of_items) <= 0:
        return np.zeros(len(raters))
    level = ratings.by_item((total / count)[who]) / raters
    share = min(of_lists / np.mean(level[item] ** 2), 1)
    return np.asarray(share * level / np.sqrt(max(of_items, of_lists)))


def share_of_lists(ratings: Ratings, shifts: Floats) -> float:
    """The share of the mean shift of an item's raters that they owe to their list.

    People's own shifts are independent, so what two raters of one item have in common is not
    theirs. It counts as far as it exceeds its standard error.
    """
    own = (shifts - shifts.mean())[ratings.participant]
    variance = np.mean((ratings.by_item(own) / ratings.by_item())[ratings.item] ** 2)
    by_chance = 1 - _across_raters(ratings, own, own) / (variance + 1e-12)
    lists = len(shifts) / ratings.by_item().mean()
    return float(np.clip(1 - by_chance * (1 + np.sqrt(2 / lists)), 0, 1))


def raters_variance(
    ratings: Ratings, between: Floats, unknown: Floats, of_items: float, of_lists: float = 0.0
) -> Floats:
    """The variance of each item's error that comes from not knowing its raters' habits exactly.

    `between` is the variance among people's expected responses to the item, and `unknown` what
    would be left of it for one person if all scores were known. Three things pin down the mean
    habit of an item's m raters: that they are a sample of people; their ratings in other company;
    and, where they stay together, that their k items are a sample of items.
    """
    m, people = ratings.by_item(), len(ratings.participants)
    k = ratings.by_item(ratings.by_participant()[ratings.participant]) / m
    together = _overlap(ratings)
    between, unknown = between + 1e-12, np.minimum(unknown, between) + 1e-12
    precision = m * (together / between + (1 - together) / unknown)
    precision += together**2 / (of_items / k + of_lists + 1e-12)
    return np.asarray(np.maximum(1 - m / people, 0) / precision)


def _across_raters(ratings: Ratings, first: Floats, second: Floats) -> float:
    """The mean product of one rater's `first` and another rater's `second` on the same item."""
    others = ratings.by_item() - 1
    products = ratings.by_item(first) * ratings.by_item(second) - ratings.by_item(first * second)
    shared = others > 0.5
    return float((products[shared] / others[shared]).sum() / (others[shared] + 1).sum())


def _overlap(ratings: Ratings) -> float:
    """How often two raters of one item share the next one too: 1 for lists, 0 for random draws."""
    who, item, items = ratings.participant, ratings.item, len(ratings.items)
    random = np.random.default_rng(0)

    def another(rows: Codes, groups: Codes) -> Codes:
        order, sizes = np.argsort(groups, kind="stable"), np.bincount(groups)
        starts = sizes.cumsum() - sizes
        return np.asarray(order[starts[groups[rows]] + random.integers(sizes[groups[rows]])])

    rows = random.integers(len(who), size=_OVERLAP_SAMPLE)
    partner, next_item = who[another(rows, item)], item[another(rows, who)]
    telling = (partner != who[rows]) & (next_item != item[rows])
    pairs, wanted = who * items + item, (partner * items + next_item)[telling]
    found = pairs[np.searchsorted(pairs, wanted).clip(max=len(pairs) - 1)] == wanted
    return float(found.sum() / max(len(found), 1))
