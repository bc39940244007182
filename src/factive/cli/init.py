"""`factive init`."""

from pathlib import Path
from typing import Annotated

import typer

from factive.cli.common import Force


def command(
    study: Annotated[Path, typer.Argument(help="The folder to make the study in.")],
    template: Annotated[str, typer.Option(help="pilot, communicatives or bulk.")] = "pilot",
    force: Force = False,
) -> None:
    """Start a study: write a commented study.toml."""
    from shlex import quote

    from factive import init_study

    path = init_study(study, template, force=force)
    print(f"Wrote {path}. Edit it, then run: factive design {quote(str(study))}")
