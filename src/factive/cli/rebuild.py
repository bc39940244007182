"""`factive rebuild`."""

from enum import StrEnum
from typing import Annotated

import typer

from factive.cli.common import Data


class Part(StrEnum):
    LEXICON = "lexicon"


def command(
    part: Annotated[Part, typer.Argument(help="What to rebuild.")] = Part.LEXICON,
    data: Data = None,
) -> None:
    """Rebuild what ships in the package, in place.

    The lexicon, and all else that is fitted to the raw MegaAttitude ratings. Without --data,
    the official archives are downloaded once.
    """
    if part is Part.LEXICON:
        from factive import write_table
        from factive.lexicon.build import rebuild_lexicon
        from factive.study.population import POPULATION_FILE, build_population

        written = rebuild_lexicon(data)
        write_table(build_population(data), POPULATION_FILE)
        for path in (*written, POPULATION_FILE):
            print(f"Wrote {path}")
