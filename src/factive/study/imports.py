"""Import a platform's results as judgments, into a file or a study."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from os import PathLike as OsPath
from pathlib import Path

import numpy as np
import pandas as pd

from factive.errors import FactiveError, listing
from factive.files import PathLike, guard_output
from factive.ratings.judgments import REQUIRED, is_simulated
from factive.ratings.scales import Scale
from factive.readers.judgments import make_judgments
from factive.readers.judgments.cells import one_value_each
from factive.readers.judgments.columns import spread
from factive.readers.judgments.gather import Results, gather
from factive.readers.platforms import Reader
from factive.readers.platforms.submissions import Options
from factive.readers.pseudonyms import KEY_FILE, Pseudonyms
from factive.study.folder import JUDGMENTS_FILE, LISTS_FILE, load_lists
from factive.study.imported_ids import record_ids
from factive.study.platform_ids import private_folder
from factive.tables import coded, parse_numbers, stream_table, write_table
from factive.tables.cells import TEXT

NUMERIC = ("response", "acceptability", "trial", "seconds", "duration")

Names = str | Sequence[str]


def import_results(
    files: PathLike | Sequence[PathLike],
    output: PathLike | None = None,
    *,
    study: PathLike | None = None,
    format: str | None = None,
    response: Names = (),
    item: Names = (),
    participant: Names = (),
    where: Mapping[str, Names] | None = None,
    keep: Names = (),
    scale: Scale | str | None = None,
    force: bool = False,
) -> pd.DataFrame:
    """Read result files, folders or archives as judgments. `attrs["summary"]` says what was done.

    The table goes to `output`, or else is added to the judgments.csv of `study`. The key to its
    pseudonyms goes to private/, in the study, beside the output, or else in the working folder.

    `response` names the fields with the ratings, `item` and `participant` the columns with those
    ids, and `keep` further columns to bring along. `where` keeps the rows with certain values.
    Raises `SeveralReadings`, which lists the choices, if the ratings are not evident.
    """
    paths = [Path(file) for file in ([files] if isinstance(files, str | OsPath) else files)]
    target = Path(output) if output else Path(study, JUDGMENTS_FILE) if study else None
    adds = bool(study and target and target.resolve() == Path(study, JUDGMENTS_FILE).resolve())
    design, required = None, []
    if study:
        design, scale, required = _study_settings(study, scale)
    if target:
        own = (*REQUIRED, "submission")
        guard_output(target, force=force or adds, columns=own, inputs=paths)
    known_scale = Scale.parse(scale) if isinstance(scale, str) else scale
    options = Options(
        format and format.strip().casefold().replace("_", "-"),
        _as_list(response),
        _as_list(item),
        next(iter(_as_list(participant)), None),
        {column: _as_list(values) for column, values in (where or {}).items()},
        _as_list(keep),
        required,
    )

    reader = Reader(options, [target.resolve()] if target else [])
    results = gather(reader.read(paths))
    if reader.prolific and not results.submissions:
        raise FactiveError(
            f"{reader.prolific[0].place}: a Prolific export holds no ratings. "
            "Name it together with the study's results, and it joins them."
        )
    if not len(results.answers):
        raise FactiveError(f"{listing(paths)}, line 1: no answers. Is it the right file?")
    levels = known_scale.levels if known_scale else ()
    make_judgments(results, options, reader.prolific, levels, design is not None)
    if known_scale:
        _check_scale(results, known_scale)
    if design is not None:
        _join_design(results, design, study)

    folder = Path(study or (target.parent if target else "."))
    earlier = _read_earlier(target) if target and not force else None
    had_key = (folder / KEY_FILE).exists()
    if earlier is not None and "submission" in earlier and not had_key:
        raise FactiveError(
            f"{target} was imported with a key that is not at {folder / KEY_FILE}, so the same "
            "people would get new pseudonyms. Restore the key, or pass --force to start afresh."
        )
    folder.mkdir(parents=True, exist_ok=True)
    private_folder(folder)
    table, rated, names = _with_pseudonyms(results, Pseudonyms(folder / KEY_FILE))
    lines = _summarize(table, results, reader)
    if earlier is not None and adds:
        table = _add(table, earlier, any(not s.hidden for s in results.submissions), lines)
    elif earlier is not None and (
        lost := {*coded.distinct(earlier["submission"])} - {n for _, n in names}
    ):
        raise FactiveError(
            f"{target} holds {len(lost):,} submissions that are not in these files. Name their "
            "files as well, or another output, or pass --force to replace it."
        )
    is_simulated(table)
    key = record_ids(folder, [results.submissions[i] for i in rated], names, bool(study))
    if target:
        write_table(table, target)
        lines.append(f"Wrote {target}.")
    lines.append(f"The key to the pseudonyms is {key}. Do not share its folder.")
    return _decoded(table, "\n".join(lines))


def _as_list(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else [*map(str, names)]


def _study_settings(
    study: PathLike, scale: Scale | str | None
) -> tuple[pd.DataFrame | None, str, list[str]]:
    """A study's lists if it has any, its scale, and the columns that its cleaning reads."""
    from factive.study.spec import load_spec

    if scale:
        raise FactiveError("--scale: a study takes its scale from study.toml. Set it there.")
    spec = load_spec(study)
    design = load_lists(study) if Path(study, LISTS_FILE).exists() else None
    return design, spec.response.scale, list(spec.cleaning.require)


def _check_scale(results: Results, scale: Scale) -> None:
    answers = results.answers
    stated = (
        {str(Scale.parse(text)) for text in coded.distinct(answers["scale"]) if text}
        if "scale" in answers
        else set()
    )
    if others := stated - {str(scale)}:
        raise FactiveError(
            f"The results are on the scale {listing(others)}, not {scale}. Are they this study's?"
        )
    rows = coded.firsts(coded.group_codes(answers["response"]))
    places = [results.submissions[index].place for index in results.owner[rows]]
    try:
        scale.to_unit(pd.DataFrame({"response": answers["response"].iloc[rows].tolist()}, places))
    except FactiveError as error:
        raise FactiveError(str(error).removeprefix("Row ")) from None
    answers["scale"] = coded.repeat(str(scale), len(answers))


def _join_design(results: Results, design: pd.DataFrame, study: PathLike | None) -> None:
    """Take each item's columns from the lists, which know them better than any platform."""
    answers = results.answers
    items = design.drop_duplicates("item").set_index("item")
    unknown = ~coded.holds(answers["item"], items.index.__contains__)
    strangers = listing(coded.distinct(answers["item"][unknown]), 3)
    if unknown.all():
        raise FactiveError(
            f"None of the items ({strangers}) is in the lists of {study}. Name the column with "
            "the study's item ids with --item, or import without --study."
        )
    if unknown.any():
        results.notes.append(f"{unknown.sum():,} ratings are of items in no list ({strangers}).")
    if "list" not in answers:
        lists = design.drop_duplicates(["item", "list"]).drop_duplicates("item", keep=False)
        of_item = lists.set_index("item")["list"].to_dict()
        named = coded.derive(lambda name: of_item.get(name, ""), answers["item"])
        if (taken := one_value_each(named, results.owner)) is not None:
            answers["list"] = spread(taken, results)
    for name in items.columns.drop(
        ["list", *answers.columns.intersection(NUMERIC)], errors="ignore"
    ):
        cells = items[name].to_dict()
        own = answers[name] if name in answers else pd.Series(coded.repeat("", len(answers)))
        answers[name] = coded.derive(cells.get, answers["item"], own)


def _with_pseudonyms(
    results: Results, pseudonyms: Pseudonyms
) -> tuple[pd.DataFrame, list[int], list[tuple[str, str]]]:
    """The table, the submissions in it, and the names of their participants and their own."""
    rated, owner = np.unique(results.owner, return_inverse=True)
    names = [
        (
            pseudonyms.name(one.label) if one.hidden else one.label,
            pseudonyms.name(f"submission {one.id}", "s"),
        )
        for one in (results.submissions[index] for index in rated)
    ]
    table = results.answers.drop(columns="submission")
    table.insert(0, "participant", coded.encode((name for name, _ in names), owner))
    table["submission"] = coded.encode((name for _, name in names), owner)
    return table, rated.tolist(), names


def _read_earlier(path: Path) -> pd.DataFrame | None:
    """People's judgments that the output already holds. Simulated ones give way."""
    if not path.exists() or not path.stat().st_size:
        return None
    earlier = coded.stack([coded.encode_table(chunk) for chunk in stream_table(path, REQUIRED)])
    return None if is_simulated(earlier) else earlier


def _add(
    table: pd.DataFrame, earlier: pd.DataFrame, by_item: bool, lines: list[str]
) -> pd.DataFrame:
    """Add to a study's judgments. A submission that they have is replaced: its status may be new.

    A plain table has no submissions of its own, so it replaces a participant's ratings `by_item`.
    """
    both = coded.stack([earlier, table])
    is_old = np.arange(len(both)) < len(earlier)
    keys = [both["participant"], both["item"]] if by_item else [both["submission"]]
    groups = coded.group_codes(*keys)
    stale = is_old & np.isin(groups, groups[~is_old])
    both = both[~stale].reset_index(drop=True)
    lines.append(
        f"The study had {len(earlier):,} ratings and now has {len(both):,}: "
        f"{stale.sum():,} were there already."
    )
    return both


def _summarize(table: pd.DataFrame, results: Results, reader: Reader) -> list[str]:
    formats = (
        title + (f" ({count:,} files)" if count > 1 else "")
        for title, count in reader.formats.items()
    )
    people, items = (len(coded.distinct(table[name])) for name in ("participant", "item"))
    kinds = table["kind"].value_counts().drop("test", errors="ignore") if "kind" in table else {}
    among = listing(f"{count:,} {kind}" for kind, count in kinds.items() if count)
    lines = [
        f"Read {' and '.join(formats)}.",
        f"{people:,} participants, {items:,} items, {len(table):,} ratings"
        + (f" ({among})." if among else "."),
    ]
    if is_simulated(table):
        lines.append("These data are simulated.")
    marked = table[["submission", "status"]][
        coded.holds(table["status"], "ok".__ne__)
    ].drop_duplicates()
    if len(marked):
        counts = marked["status"].value_counts()
        states = listing(f"{n:,} {status}" for status, n in counts.items() if n)
        lines.append(f"Submissions marked for cleaning: {states}.")
    results.left_out[f"other files ({listing(reader.skipped, 3)})"] += len(reader.skipped)
    if left_out := (+results.left_out).most_common():
        lines += ["Left out:", *(f"{count:>9,} {reason}" for reason, count in left_out)]
    return lines + results.notes


def _decoded(table: pd.DataFrame, summary: str) -> pd.DataFrame:
    """Text as text, and numbers as numbers where a column holds nothing else."""
    decoded = {}
    for name in table:
        codes = coded.codes_of(table[name])
        cells = pd.DataFrame({name: pd.array(table[name].cat.categories, TEXT)})
        decoded[name] = cells[name].array.take(codes)
        if name in NUMERIC:
            with suppress(FactiveError):
                cells.loc[np.bincount(codes, minlength=len(cells)) == 0, name] = ""
                decoded[name] = parse_numbers(cells, name).array.take(codes)
    judgments = pd.DataFrame(decoded, copy=False)
    judgments.attrs["summary"] = summary
    return judgments
