"""From a study's spec to its items and lists."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from factive.errors import FactiveError
from factive.files import PathLike, guard_output, replacing
from factive.study.cost import Estimate, estimate
from factive.study.design.checks import complete_lists
from factive.study.design.extension import extend_lists, keep_answered, list_settings
from factive.study.design.items import make_items
from factive.study.design.lists import balance_table
from factive.study.design.verbs import rejected_pairs
from factive.study.folder import (
    ITEMS_FILE,
    JUDGMENTS_FILE,
    LISTS_FILE,
    Record,
    collected_files,
    digest,
    load_record,
    save_record,
    source_digest,
)
from factive.study.spec import Items, load_spec
from factive.tables import write_table


@dataclass(frozen=True)
class Design:
    """The result of `design_study`."""

    items: pd.DataFrame
    lists: pd.DataFrame
    balance: pd.DataFrame
    """See `balance_table`."""
    rejected: pd.DataFrame
    """verb, frame, acceptability, best_frame: the study's pairs that people find unnatural."""
    estimate: Estimate
    notes: list[str]


def design_study(
    folder: PathLike, *, write: bool = True, force: bool = False, afresh: bool = False
) -> Design:
    """Make the items and balanced lists that a study's `study.toml` asks for.

    `write` saves them as `items.csv` and `lists.csv`, and `force` lets them replace files that
    someone else wrote or edited. Once people have begun to answer, or the study was exported, its
    lists stay as they are: new items go into new lists, and any other change is refused. `afresh`
    disregards the exports, but never the responses.
    """
    study = Path(folder)
    spec, earlier = load_spec(study), load_record(study)
    _guard_inputs(study, spec.items)
    items, notes = make_items(spec.items, study)
    record = Record(
        settings=list_settings(spec),
        exports=() if afresh else earlier.exports,
        source=source_digest(study, spec),
    )
    collected = collected_files(study)
    if (collected or record.exports) and (study / LISTS_FILE).exists():
        lists, note = extend_lists(study, items, spec, earlier, collected)
        notes.append(note)
    else:
        lists = complete_lists(items, spec)
        if collected:
            keep_answered(study, lists, collected)
    if write:
        changed = _write(study, items, lists, earlier, record, force)
        if changed and not collected and (study / JUDGMENTS_FILE).exists():
            notes.append(f"{JUDGMENTS_FILE} was simulated for the earlier lists. Simulate again.")
    return Design(
        items, lists, balance_table(lists), rejected_pairs(items), estimate(spec, lists), notes
    )


def _guard_inputs(study: Path, settings: Items) -> None:
    outputs = [(study / name).resolve() for name in (ITEMS_FILE, LISTS_FILE)]
    for name in (*settings.verbs, settings.pairs or ""):
        if "." in name and (study / name.casefold()).resolve() in outputs:
            raise FactiveError(f"The design is written to {name}. Give your own file another name.")


def _write(
    study: Path,
    items: pd.DataFrame,
    lists: pd.DataFrame,
    earlier: Record,
    record: Record,
    force: bool,
) -> bool:
    """Write both tables or neither, and say whether the lists differ from the earlier ones."""
    digests = {}
    with replacing(study / ITEMS_FILE) as first, replacing(study / LISTS_FILE) as second:
        for name, table, scratch in ((ITEMS_FILE, items, first), (LISTS_FILE, lists, second)):
            path = study / name
            guard_output(path, force=True)
            write_table(table, scratch)
            digests[name] = digest(scratch)
            ours = (digests[name], earlier.digests.get(name))
            if path.exists() and not force and digest(path) not in ours:
                raise FactiveError(
                    f"{path} was edited, or is not from `factive design`. Rename it to keep it "
                    "(pairs = … in study.toml takes your own sentences), or pass --force."
                )
    save_record(study, record.model_copy(update={"digests": digests}))
    return digests[LISTS_FILE] != earlier.digests.get(LISTS_FILE)
