"""Even out further factors by swapping items between lists, keeping the exact ones exact.

Unevenness is Σ weight · count², over every level of every factor and every list. For one level
it is least exactly when its counts differ by at most one. Each step takes the lists that hold
most and least of an uneven level, and tries a short chain of swaps between them, as Kernighan
and Lin do: a swap may upset an exact factor if a later one in the chain restores it.
"""

from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from factive.progress import track
from factive.study.design.colouring import Codes

CHAIN = 6  # swaps tried in one step
CANDIDATES = 48  # items of a long list that one step looks at
PATIENCE = 3000  # steps without a gain before the search gives up
EXACT_WEIGHT = 1.1
MINOR_WEIGHT = 0.02


def even_out(
    assigned: Codes,
    exact: Sequence[Codes],
    wanted: Sequence[Codes],
    minor: Sequence[Codes],
    rng: np.random.Generator,
) -> Codes:
    """Move items until the `wanted` factors are even, or no chain of swaps helps.

    `assigned` holds each item's list. The sizes and the `exact` factors must be even already, and
    stay so. The `minor` factors decide between swaps that are otherwise as good.
    """
    items, sizes = len(assigned), np.bincount(assigned)
    # A gap in each shorter list is swapped like an item, which lets lists trade sizes.
    gaps = np.flatnonzero(sizes < sizes.max())
    assigned = np.concatenate([assigned, gaps])
    members = np.argsort(assigned, kind="stable").reshape(len(sizes), -1)
    levels = _number_levels([np.zeros(items, dtype=np.intp), *exact, *wanted, *minor], len(gaps))
    roles = np.repeat([0, 1, 2], [1 + len(exact), len(wanted), len(minor)])

    idle = 0
    for _ in track(count(), "Evening out"):
        steps = list(_uneven_pairs(levels[roles == 1], members, rng))
        if idle >= PATIENCE or not steps:
            break
        if idle:
            # These pairs are stuck as they are, so each list first trades with a stranger.
            strangers = [(own, int(rng.integers(len(sizes)))) for pair in steps for own in pair]
            steps = [pair for pair in strangers if pair[0] != pair[1]] + steps
        gained = [_swap(members, pair, levels, roles, rng) for pair in steps]
        idle = 0 if any(gained) else idle + len(steps)
    assigned[members] = np.arange(len(sizes))[:, None]
    return assigned[:items]


def _number_levels(factors: Sequence[Codes], gaps: int) -> Codes:
    """One row to a factor, with no number used by two of them. Gaps have levels of their own."""
    rows = np.array([np.append(factor, np.full(gaps, factor.max() + 1)) for factor in factors])
    widths = rows.max(axis=1) + 1
    return np.asarray(rows + (np.cumsum(widths) - widths)[:, None])


def _uneven_pairs(
    factors: Codes, members: Codes, rng: np.random.Generator
) -> Iterator[tuple[int, int]]:
    """Pairs of lists whose counts of some level differ by two or more. No list is in two."""
    free = np.ones(len(members), dtype=bool)
    for factor in rng.permutation(factors):
        held = factor[members]
        for level in rng.permutation(np.unique(factor)):
            counts = (held == level).sum(axis=1)
            lists = rng.permutation(np.flatnonzero(free))
            lists = lists[np.argsort(counts[lists], kind="stable")]
            for low, high in zip(lists, lists[::-1], strict=True):
                if counts[high] - counts[low] < 2:
                    break
                free[[low, high]] = False
                yield high, low


def _swap(
    members: Codes, pair: tuple[int, int], levels: Codes, roles: Codes, rng: np.random.Generator
) -> bool:
    """Make a chain of swaps between two lists if it does no harm. Say whether it did good."""
    one, other = (members[list_] for list_ in pair)
    rng.shuffle(one)
    rng.shuffle(other)
    size = levels[-1].max() + 1
    lead = np.bincount(levels[:, one].ravel(), minlength=size)
    lead -= np.bincount(levels[:, other].ravel(), minlength=size)
    leaving, coming = levels[:, one[:CANDIDATES]], levels[:, other[:CANDIDATES]]
    differ = leaving[:, :, None] != coming[:, None, :]
    weights = np.array([EXACT_WEIGHT, 1, MINOR_WEIGHT])[roles]
    barred = np.where(differ[roles < 2].any(axis=0), 0.0, np.inf)

    chain: list[tuple[int, int]] = []
    total, keep, gained = np.zeros(3), 0, False
    for _ in range(CHAIN):
        # Half of what swapping i and j would add to each factor's sum of squares.
        change = differ * (2 - lead[leaving][:, :, None] + lead[coming][:, None, :])
        cost = np.einsum("f,fij->ij", weights, change) + barred
        i, j = divmod(int(cost.argmin()), cost.shape[1])
        if cost[i, j] == np.inf:
            break
        chain.append((i, j))
        total += np.bincount(roles, change[:, i, j], 3)
        lead[leaving[:, i]] -= 2
        lead[coming[:, j]] += 2
        barred[i, :] = barred[:, j] = np.inf
        if total[0] == 0 and total[1] < 0:
            keep, gained = len(chain), True
            break
        # A chain that changes nothing on balance may still open the way for the next step.
        if total[0] == total[1] == 0 and not keep:
            keep = len(chain)
    for i, j in chain[:keep]:
        one[i], other[j] = other[j], one[i]
    return gained
