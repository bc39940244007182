"""`factive export`."""

from pathlib import Path
from typing import Annotated

import typer

from factive.cli.common import Force, Study
from factive.errors import choose

UPLOADS = {
    "ibex-mturk": "Upload it as a batch, with www/main.html of Aaron White's Ibex as the template.",
    "pcibex": "In an empty PCIbex project, put the script under Scripts in place of main.js, and "
    "the table under Resources.",
    "jatos": "Import it as a study in JATOS, and hand out its General Single link.",
}


def command(
    study: Study,
    to: Annotated[str, typer.Option(help="ibex-mturk, pcibex or jatos.", metavar="HOST")],
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            help="A .csv for ibex-mturk, a .jzip for jatos; for pcibex a .zip, or a .js with the "
            "item table beside it.",
        ),
    ],
    force: Force = False,
) -> None:
    """Write the study for another host.

    `factive import --study` reads the results that come back.
    """
    from factive import export_study

    files = export_study(study, to, output, force=force)
    print(f"Wrote {' and '.join(map(str, files))}.\n{UPLOADS[choose('host', to, UPLOADS)]}")
