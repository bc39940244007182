"""`factive dataset`."""

from pathlib import Path
from typing import Annotated

import typer

from factive.cli.common import Data, Force


def command(
    name: Annotated[
        str,
        typer.Argument(
            help="veridicality, negraising, intensionality, validation, acceptability or "
            "acceptability-v1."
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The judgments table to write.")],
    data: Data = None,
    force: Force = False,
) -> None:
    """Write a MegaAttitude dataset's raw ratings as judgments.

    Without --data, the official archive is downloaded once.
    """
    from factive import read_megaattitude, write_table
    from factive.files import guard_output

    guard_output(output, force=force)
    judgments = read_megaattitude(name, data)
    write_table(judgments, output)
    print(
        f"Wrote {len(judgments):,} ratings of {judgments['item'].nunique():,} items by "
        f"{judgments['participant'].nunique():,} participants to {output}.\n"
        "They are the MegaAttitude project's: see https://megaattitude.io for what to cite."
    )
