"""The argument and options by which `clean` and `normalize` are given their ratings."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from factive.cli.common import study_folder
from factive.errors import FactiveError, listing

if TYPE_CHECKING:
    import pandas as pd

Source = Annotated[
    Path,
    typer.Argument(
        help="A study's folder, or a table of participant, item and response.",
        metavar="STUDY|FILE",
        callback=study_folder,
    ),
]
ScaleText = Annotated[
    str | None,
    typer.Option(
        "--scale", help="Such as 0-100, 1-7 or no,maybe,yes. By default, the evident one."
    ),
]
Column = Annotated[str | None, typer.Option(help="The file's name for it.", metavar="COLUMN")]
KeepRepeats = Annotated[
    bool, typer.Option("--keep-repeats", help="Take identical rows as real repeated ratings.")
]


def read_ratings(path: Path, **columns: str | None) -> "pd.DataFrame":
    """Read a file of judgments, given the user's names for some of its columns."""
    from factive.ratings.judgments import REQUIRED
    from factive.tables import read_table

    named = {ours: theirs for ours, theirs in columns.items() if theirs}
    if len({theirs.casefold() for theirs in named.values()}) < len(named):
        raise FactiveError("Two options name the same column. Give each a column of its own.")
    return read_table(path, REQUIRED, named)


def refuse_for_study(**options: object) -> None:
    """Refuse options that would let this command and the study's report disagree."""
    given = [name for name, value in options.items() if value is not None and value is not False]
    if given:
        raise FactiveError(
            f"{listing('--' + name.replace('_', '-') for name in given)}: only for a file. "
            "A study takes its scale and its [cleaning] rules from study.toml; set them there."
        )
