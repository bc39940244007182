"""`factive verb`."""

from typing import Annotated

import typer

_PARTICLES = ("about", "around", "down", "off", "on", "out", "over", "together", "up")
_OPENERS = ("to", "be", "was", "is", "to be")


def command(
    verbs: Annotated[
        list[str],
        typer.Argument(help="Verbs in any form: like, knew, 'find out'.", metavar="VERB..."),
    ],
    frame: Annotated[
        str | None,
        typer.Option(
            "--frame", help="Only this frame: 'that S', 'NP V NP to VP'.", metavar="FRAME"
        ),
    ] = None,
    brief: Annotated[bool, typer.Option("--brief", help="Words only, without scores.")] = False,
    predict: Annotated[
        bool, typer.Option("--predict", help="Ask the model, even of a rated verb.")
    ] = False,
) -> None:
    """Show what people infer from a verb.

    For each frame: whether it is factive, veridical, implicative or neg-raising, and what it says
    of belief and desire. The model predicts a verb or frame that nobody rated.
    """
    from factive import profile_verb
    from factive.cli.verb_view import print_profiles

    profiles = [profile_verb(verb, frame, predict=predict) for verb in _join_particles(verbs)]
    print_profiles(profiles, brief)


def _join_particles(words: list[str]) -> list[str]:
    """`find out` and `be surprised`, typed without quotes, are one verb each."""
    verbs: list[str] = []
    for word in filter(None, (part.strip() for text in words for part in text.split(","))):
        if verbs and (word.casefold() in _PARTICLES or verbs[-1].casefold() in _OPENERS):
            verbs[-1] += f" {word}"
        else:
            verbs.append(word)
    return verbs or words
