"""`factive report`."""

from pathlib import Path
from typing import Annotated

import typer

from factive.cli.common import Force


def command(
    source: Annotated[
        Path, typer.Argument(metavar="STUDY|FILE", help="A study's folder, or a judgments table.")
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The page.  [default: report.html in the study]"),
    ] = None,
    method: Annotated[str, typer.Option(help="How to normalize; see `normalize`.")] = "auto",
    scale: Annotated[
        str | None, typer.Option(help="A table's scale, such as 0-100, 1-7 or no,maybe,yes.")
    ] = None,
    force: Force = False,
) -> None:
    """Write a study's results as one page that opens offline.

    It shows participants and exclusions, agreement, the scores, each verb with its intervals,
    and the study against the lexicon.
    """
    from factive.errors import FactiveError
    from factive.ratings.judgments import REQUIRED
    from factive.report.study import report_judgments, report_study
    from factive.tables import read_table

    if source.is_file():
        path = report_judgments(
            read_table(source, REQUIRED),
            output or source.with_name(f"{source.stem}-report.html"),
            title=source.stem,
            method=method,
            scale=scale,
            force=force,
        )
    elif scale:
        raise FactiveError("A study's scale is in its study.toml. Leave out --scale.")
    else:
        path = report_study(source, output, method=method, force=force)
    print(f"Wrote {path}. Open it in a browser.")
