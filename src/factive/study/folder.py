"""The design that a study's folder holds, and whether anyone has begun to answer it."""

import hashlib
import logging
import os
from contextlib import suppress
from pathlib import Path

import pandas as pd
from pydantic import Field, ValidationError

from factive.errors import FactiveError
from factive.files import PathLike, write_text
from factive.study.database import DATABASE_FILE, format_of, open_database
from factive.study.spec import Spec, load_spec
from factive.study.validation import Section
from factive.tables import read_table

ITEMS_FILE = "items.csv"
LISTS_FILE = "lists.csv"
JUDGMENTS_FILE = "judgments.csv"
RECORD_FILE = "design.json"
ITEM_KEYS = ("item", "antecedent", "consequent")
LIST_KEYS = ("list", "kind", *ITEM_KEYS)


class Record(Section):
    """What `factive design` last wrote, and the hosts that it has since been exported to."""

    format: int = Field(default=1, le=1)
    settings: dict[str, object] = Field(default_factory=dict)
    digests: dict[str, str] = Field(default_factory=dict)
    exports: tuple[str, ...] = ()
    source: str = ""  # see `source_digest`


def load_record(folder: PathLike) -> Record:
    """The study's record; an empty one before its first design."""
    path = Path(folder) / RECORD_FILE
    try:
        return Record.model_validate_json(path.read_bytes()) if path.exists() else Record()
    except ValidationError as error:
        raise FactiveError(
            f"{path} is damaged, or from a newer factive. Upgrade factive, or delete the file."
        ) from error


def save_record(folder: PathLike, record: Record) -> None:
    write_text(Path(folder) / RECORD_FILE, record.model_dump_json(indent=2) + "\n")


def record_export(folder: PathLike, host: str) -> None:
    """Remember that the lists have gone out, so that designing again keeps them."""
    record = load_record(folder)
    if host not in record.exports:
        save_record(folder, record.model_copy(update={"exports": (*record.exports, host)}))


def digest(path: Path) -> str:
    """A file's fingerprint, the same after git has changed its line endings."""
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def source_digest(folder: PathLike, spec: Spec) -> str:
    """A fingerprint of all that the lists are made from: settings, and files of verbs or pairs."""
    shaping = spec.model_dump_json(
        include={"seed", "items", "lists", "checks", "practice"},
        exclude={"lists": {"participants"}, "practice": {"__all__": {"feedback"}}},
        exclude_defaults=True,
    )
    paths = (Path(folder, name) for name in (*spec.items.verbs, spec.items.pairs) if name)
    # Path.is_file would raise on a long list of verbs written as one text.
    files = map(digest, filter(os.path.isfile, paths))
    return hashlib.sha256("".join([shaping, *files]).encode()).hexdigest()


def load_study(folder: PathLike) -> tuple[Spec, pd.DataFrame]:
    """A designed study's settings and lists, with a warning if the lists have fallen behind."""
    spec, lists = load_spec(folder), load_lists(folder)
    with suppress(FactiveError):  # a damaged record must not keep a server from starting
        if load_record(folder).source not in ("", source_digest(folder, spec)):
            logging.getLogger(__name__).warning(
                "Warning: the study has changed since its lists were made, and the old lists are "
                "used. To bring them up to date, run `factive design %s`.",
                folder,
            )
    return spec, lists


def load_items(folder: PathLike) -> pd.DataFrame:
    """A designed study's test items, every cell as text."""
    return _load(Path(folder) / ITEMS_FILE, ITEM_KEYS)


def load_lists(folder: PathLike) -> pd.DataFrame:
    """A designed study's lists in the order of presentation, every cell as text."""
    lists = _load(Path(folder) / LISTS_FILE, LIST_KEYS)
    return lists.assign(kind=lists["kind"].str.casefold())


def _load(path: Path, columns: tuple[str, ...]) -> pd.DataFrame:
    if not path.exists():
        raise FactiveError(f"{path} is missing. Run `factive design {path.parent}` first.")
    try:
        return read_table(path, columns).reset_index(drop=True)
    except FactiveError as error:
        raise FactiveError(
            f"{error}\nOr move the file away, and `factive design` will make it again."
        ) from error


def collected_files(folder: PathLike) -> list[str]:
    """The files that hold people's responses, or people who are in the middle of a list."""
    from factive.ratings.judgments import is_simulated

    found = []
    judgments = Path(folder) / JUDGMENTS_FILE
    if judgments.exists() and not is_simulated(read_table(judgments)):
        found.append(judgments.name)
    if (Path(folder) / DATABASE_FILE).exists():
        with open_database(folder) as database:
            if format_of(database) and database.execute("SELECT 1 FROM participants").fetchone():
                found.append(DATABASE_FILE)
    return found
