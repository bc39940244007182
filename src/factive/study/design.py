"""From a study's spec to its items and lists."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from factive.errors import FactiveError, listing
from factive.files import PathLike, guard_output, replacing
from factive.study.checks import add_checks
from factive.study.cost import Estimate, estimate
from factive.study.folder import (
    ITEM_KEYS,
    ITEMS_FILE,
    LIST_KEYS,
    LISTS_FILE,
    collected_files,
    load_lists,
)
from factive.study.items import make_items
from factive.study.lists import balance_table, make_lists
from factive.study.spec import Spec, load_spec
from factive.study.verbs import rejected_pairs
from factive.tables import write_table


@dataclass(frozen=True)
class Design:
    """The result of `design_study`."""

    items: pd.DataFrame
    lists: pd.DataFrame
    balance: pd.DataFrame
    """See `balance_table`."""
    rejected: pd.DataFrame
    """verb, frame, acceptability: the pairs in the study that people find unnatural."""
    estimate: Estimate
    notes: list[str]


def design_study(folder: PathLike, *, write: bool = True, force: bool = False) -> Design:
    """Make the items and balanced lists that a study's `study.toml` asks for.

    `write` saves them as `items.csv` and `lists.csv`, and `force` lets them replace files of
    those names that are no earlier design. Once people have begun to answer, their lists stay as
    they are: new items go into new lists, and a change to the old ones is refused.
    """
    study = Path(folder)
    spec = load_spec(study)
    if write:
        _guard(study, spec, force)
    items, notes = make_items(spec.items, study)
    if (study / LISTS_FILE).exists() and (collected := collected_files(study)):
        lists, note = _extend(load_lists(study), items, spec, collected)
        notes.append(note)
    else:
        lists = _complete_lists(items, spec)
    if write:
        # Neither file changes unless both could be written.
        with replacing(study / ITEMS_FILE) as first, replacing(study / LISTS_FILE) as second:
            write_table(items, first)
            write_table(lists, second)
    return Design(
        items, lists, balance_table(lists), rejected_pairs(items), estimate(spec, lists), notes
    )


def _guard(study: Path, spec: Spec, force: bool) -> None:
    inputs = [study / name for name in (*spec.items.verbs, spec.items.pairs or "") if "." in name]
    guard_output(study / LISTS_FILE, force=force, columns=LIST_KEYS, inputs=inputs)
    # With no lists beside it, an items.csv is the user's own, whatever its columns.
    ours = ITEM_KEYS if (study / LISTS_FILE).exists() else ()
    guard_output(study / ITEMS_FILE, force=force, columns=ours, inputs=inputs)


def _complete_lists(items: pd.DataFrame, spec: Spec, after: int = 0) -> pd.DataFrame:
    tests = make_lists(items, spec.lists.size, max_per_verb=spec.lists.max_per_verb, seed=spec.seed)
    return add_checks(tests.assign(list=tests["list"] + after), spec)


def _extend(
    old: pd.DataFrame, items: pd.DataFrame, spec: Spec, collected: list[str]
) -> tuple[pd.DataFrame, str]:
    """Keep the lists that people are answering, and put any new items into further ones."""
    keys = list(ITEM_KEYS)
    wanted = add_checks(items[keys].assign(list=1), spec)
    known = set(zip(*(wanted[key].tolist() for key in keys), strict=True))
    shown = old[keys].drop_duplicates().itertuples(index=False, name=None)
    if lost := [row[0] for row in shown if row not in known]:
        raise FactiveError(
            f"People have begun this study ({listing(collected)}), and the new design would remove "
            f"or reword {len(lost):,} of its items: {listing(lost, 3)}. Undo that change, or copy "
            "study.toml into a new folder. If those were only trial runs, move their files away."
        )
    note = f"People have begun this study, so its {old['list'].nunique():,} lists stay as they are."
    new = items[~items["item"].isin(old["item"])]
    if new.empty:
        return old, note
    last = int(pd.to_numeric(old["list"], errors="coerce").fillna(0).max())
    added = _complete_lists(new, spec, after=last)
    note += f" The {len(new):,} new items are in further lists, balanced among themselves."
    return pd.concat([old, added], ignore_index=True).fillna(""), note
