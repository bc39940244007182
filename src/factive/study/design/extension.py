"""Designing again, once the lists are in people's hands."""

from pathlib import Path

import pandas as pd

from factive.errors import FactiveError, listing
from factive.study.database import read_responses
from factive.study.design.checks import add_checks, complete_lists, make_checks
from factive.study.folder import ITEM_KEYS, JUDGMENTS_FILE, LISTS_FILE, Record, load_lists
from factive.study.spec import Spec
from factive.tables import read_table


def list_settings(spec: Spec) -> dict[str, object]:
    """All that shapes the lists, besides the test items."""
    return {
        "seed": spec.seed,
        "size": spec.lists.size,
        "max_per_verb": spec.lists.max_per_verb,
        "checks": [pair.id_as("check") for pair in make_checks(spec)],
        "practice": [pair.id_as("practice") for pair in spec.practice],
    }


def extend_lists(
    study: Path, items: pd.DataFrame, spec: Spec, earlier: Record, collected: list[str]
) -> tuple[pd.DataFrame, str]:
    """Keep the study's lists and put any new items into further ones. Also gives a note."""
    if collected:
        cause = f"People have begun this study ({listing(collected)})"
        remedy = "If those were only trial runs, move their files out of the folder"
    else:
        cause = f"This study was exported ({listing(earlier.exports)})"
        remedy = "If nobody will answer that export, pass --afresh"

    def refuse(change: str) -> FactiveError:
        return FactiveError(
            f"{cause}, and the new design would {change}. "
            f"Undo that change, or copy study.toml into a new folder. {remedy}."
        )

    old = load_lists(study)
    wanted = add_checks(items.assign(list=1), spec)
    # The other columns are taken anew, so that a label or an expected answer can be corrected.
    kept = old[["list", *ITEM_KEYS]].merge(wanted.drop(columns="list"), how="left")
    if len(lost := kept["item"][kept["kind"].isna()].unique()):
        raise refuse(f"remove or reword {len(lost):,} of its items: {listing(lost, 3)}")
    kept = kept[wanted.columns]
    note = f"{cause}, so its {old['list'].nunique():,} lists stay as they are."
    new = items[~items["item"].isin(old["item"])]
    if new.empty:
        settings = list_settings(spec)
        if changed := [key for key, was in earlier.settings.items() if settings.get(key) != was]:
            raise refuse(f"change its lists ({listing(changed)})")
        return kept, note
    last = int(pd.to_numeric(old["list"], errors="coerce").fillna(0).max())
    lists = pd.concat([kept, complete_lists(new, spec, after=last)], ignore_index=True)
    return lists, (
        f"{note} The {len(new):,} new items are in lists {last + 1} to {lists['list'].iloc[-1]}, "
        "which are balanced only among themselves."
    )


def keep_answered(study: Path, lists: pd.DataFrame, collected: list[str]) -> None:
    """Where the earlier lists are gone, refuse new ones that lack an item with responses."""
    tables = [read_responses(study)]
    if JUDGMENTS_FILE in collected:
        tables.append(read_table(study / JUDGMENTS_FILE, ["item"]))
    answered = {item for table in tables if table is not None for item in table["item"].unique()}
    if lost := sorted(answered - set(lists["item"])):
        raise FactiveError(
            f"This design lacks {len(lost):,} items that people answered ({listing(lost, 3)}). "
            f"Restore {LISTS_FILE} and study.toml, or move {listing(collected)} out of the folder."
        )
