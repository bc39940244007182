"""`factive train`."""

from pathlib import Path
from typing import Annotated

import typer

from factive.cli.common import Device, Force, Seed, print_table
from factive.errors import FactiveError


def command(
    scores: Annotated[
        list[str],
        typer.Argument(
            help="Tables with antecedent, consequent and score, or studies' folders. "
            "Also: lexicon, veridicality, negraising, belief, desire."
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model's folder.")],
    arch: Annotated[str, typer.Option(help="nli, or the paper's lstm.")] = "nli",
    encoder: Annotated[
        str | None, typer.Option(help="Another encoder: a hub name or a folder.")
    ] = None,
    min_acceptability: Annotated[
        float, typer.Option(help="Leave out items whose acceptability is lower.")
    ] = 0.0,
    settings: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="NAME=VALUE",
            help="A setting, such as epochs=5. Both architectures have epochs, width, dropout, "
            "learning_rate and batch_size. nli adds derived, components, noise and weight_decay; "
            "lstm adds patience, search, calibration and common_scale.",
        ),
    ] = None,
    seed: Seed = 0,
    device: Device = None,
    force: Force = False,
) -> None:
    """Train a model on scores.

    Encodings are cached, so an interrupted run goes on where it stopped, and a second is quick.
    """
    from factive import train

    if malformed := [setting for setting in settings or () if "=" not in setting]:
        raise FactiveError(f"--set takes NAME=VALUE, such as epochs=5, and got {malformed[0]!r}.")
    model = train(
        scores,
        output,
        arch=arch,
        encoder=encoder,
        min_acceptability=min_acceptability,
        settings=dict(setting.split("=", 1) for setting in settings or ()),
        seed=seed,
        device=device,
        force=force,
    )
    for title, table in model.training_tables().items():
        print_table(table, title, digits=4)
    data = "simulated items" if model.record.simulated else "items"
    print(f"\nTrained on {sum(model.record.datasets.values()):,} {data}. Wrote {output}.")
