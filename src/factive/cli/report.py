"""`factive report`."""

from pathlib import Path
from typing import Annotated

import typer

from factive.cli.common import Force
from factive.cli.ratings_input import (
    Column,
    KeepRepeats,
    ScaleText,
    Source,
    read_ratings,
    refuse_for_study,
)


def command(
    source: Source,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="By default STUDY/report.html or FILE_report.html."),
    ] = None,
    method: Annotated[str, typer.Option(help="How to normalize; see `normalize`.")] = "auto",
    scale: ScaleText = None,
    participant: Column = None,
    item: Column = None,
    response: Column = None,
    keep_repeats: KeepRepeats = False,
    force: Force = False,
) -> None:
    """Write a study's results as one page that opens offline.

    It shows participants and exclusions, agreement, the scores, each verb with its intervals,
    and the study against the lexicon.
    """
    from factive.report.study import report_judgments, report_study

    columns = {"participant": participant, "item": item, "response": response}
    if source.is_dir():
        refuse_for_study(scale=scale, keep_repeats=keep_repeats, **columns)
        path = report_study(source, output, method=method, force=force)
    else:
        path = report_judgments(
            read_ratings(source, **columns),
            output or source.with_name(f"{source.stem}_report.html"),
            title=source.stem,
            method=method,
            scale=scale,
            keep_repeats=keep_repeats,
            force=force,
        )
    print(f"Wrote {path}. Open it in a browser.")
