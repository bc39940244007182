"""The verb-frame pairs that a spec asks for, and what the acceptability scores say of them."""

import re
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from factive.errors import FactiveError, did_you_mean, listing
from factive.grammar import parse_frame, verb_lemma
from factive.lexicon.acceptability import ACCEPTABLE, load_acceptability
from factive.study.spec import Items
from factive.tables import locate, read_table

_FILE = re.compile(r".+\.\w{2,4}")
_VERB = re.compile(r"[^\W\d_]+(?:[_'’-][^\W\d_]+){0,4}")
_PAST = re.compile(r"(?!embed$|shred$)\w{2,}[^e]ed")
MAX_SUGGESTIONS = 5


def verb_frames(settings: Items, folder: Path) -> tuple[list[tuple[str, str]], list[str]]:
    """The (verb, frame) pairs to make items of, and notes on them for the experimenter."""
    table = load_acceptability().set_index("verb")
    scores = dict(zip(table.index, table.to_dict("records"), strict=True))
    typed = _typed_verbs(settings, folder, list(scores))
    lemmas = {text: _lemma(text, scores.keys()) for text, _ in typed}
    pairs = list(
        dict.fromkeys(
            (lemmas[text], frame)
            for text, own_frame in typed
            for frame in ([own_frame] if own_frame else settings.frames)
        )
    )
    notes = []
    if traced := [f"{t} as {v}" for t, v in lemmas.items() if v != verb_lemma(t)]:
        notes.append(f"Read {listing(traced)}.")
    if unrated := list(dict.fromkeys(verb for verb in lemmas.values() if verb not in scores)):
        hints = "".join(did_you_mean(verb, scores) for verb in unrated[:MAX_SUGGESTIONS])
        notes.append(f"No acceptability scores for {listing(unrated)}: read their items.{hints}")

    if settings.min_acceptability is not None:
        least, asked = settings.min_acceptability, len(pairs)
        pairs = [(v, f) for v, f in pairs if v not in scores or scores[v][f] >= least]
        if not pairs:
            raise FactiveError(
                f"No verb reaches min_acceptability = {least:g} in these frames. "
                "Lower it, or choose other frames."
            )
        note = (
            f"Kept {len(pairs):,} of {asked:,} verb-frame pairs at min_acceptability = {least:g}."
        )
        if lost := sorted(set(lemmas.values()) - {verb for verb, _ in pairs}):
            note += f" No frame is left for {listing(lost)}."
        notes.append(note)
    return pairs, notes


def rejected_pairs(items: pd.DataFrame) -> pd.DataFrame:
    """The items' verb-frame pairs that people rate below the middle of the scale, worst first."""
    scores = load_acceptability().melt("verb", var_name="frame", value_name="acceptability")
    pairs = items.reindex(columns=["verb", "frame"], fill_value="").drop_duplicates()
    rated = pairs.merge(scores[scores["acceptability"] < ACCEPTABLE])
    return rated.sort_values(["acceptability", "verb", "frame"], ignore_index=True)


def _typed_verbs(settings: Items, folder: Path, every_verb: list[str]) -> list[tuple[str, str]]:
    """Each verb as typed, with a frame where a table gives it one."""
    typed = []
    for entry in settings.verbs:
        if entry.casefold() == "all":
            typed += [(verb, "") for verb in every_verb]
        elif not _FILE.fullmatch(entry):
            typed += _split(entry)
        elif entry.casefold().endswith(".txt"):
            typed += _split(_read_text(folder / entry))
        else:
            typed += _read_verb_table(folder / entry)
    if not typed:
        raise FactiveError(f"{listing(settings.verbs)} holds no verbs. Write one to a line.")
    return typed


def _split(text: str) -> list[tuple[str, str]]:
    words = (word.strip(' "') for word in re.split(r"[,;\t\r\n]", re.sub("#.*", "", text)))
    return [(word, "") for word in words if word and word.casefold() not in ("verb", "verbs")]


def _read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise FactiveError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        raise FactiveError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error


def _read_verb_table(path: Path) -> list[tuple[str, str]]:
    table = read_table(path, ["verb"])
    typed = []
    for row, verb, frame in table.reindex(columns=["verb", "frame"], fill_value="").itertuples():
        try:
            typed.append((verb, frame and parse_frame(frame).name))
        except FactiveError as error:
            raise FactiveError(f"{locate(table, row)}: {error}") from error
    return [entry for entry in typed if entry[0]]


def _lemma(text: str, known: Collection[str]) -> str:
    verb = verb_lemma(text, known)
    if not _VERB.fullmatch(verb):
        raise FactiveError(
            f"{text[:60]!r} is not a verb. Give base forms, such as know or find out, "
            "with a comma or a new line between them."
        )
    if verb not in known and _PAST.fullmatch(verb.partition("_")[0]):
        raise FactiveError(f"{text!r} looks like a past tense. Give the verb's base form.")
    return verb
