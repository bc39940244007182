"""What a model records of its making, and the card that says it in words."""

from typing import Any

from pydantic import BaseModel

FORMAT_VERSION = 1


class Record(BaseModel):
    """The content of `model.json`."""

    format_version: int = FORMAT_VERSION
    arch: str
    encoder: str
    encoder_revision: str | None
    settings: dict[str, Any]
    seed: int
    datasets: dict[str, int]
    min_acceptability: float
    # Every verb that training saw. "" stands for examples that name none.
    verbs: list[str]
    simulated: bool
    examples_sha256: str
    versions: dict[str, str]
    weights_sha256: str = ""
    # What the architecture learned besides its weights.
    fitted: dict[str, Any] = {}


def model_card(record: Record) -> str:
    """The README of a model's folder."""
    data = ", ".join(f"{name} ({count:,} items)" for name, count in record.datasets.items())
    settings = ", ".join(f"{name} = {value}" for name, value in record.settings.items())
    versions = ", ".join(f"{name} {version}" for name, version in record.versions.items())
    warning = "**Trained on simulated data, not on people's ratings.**\n\n" * record.simulated
    return (
        f"# A factive model\n\n{warning}"
        "It scores how likely people find a consequent given an antecedent, from 0 to 1, with an "
        "80% interval. Run it with `factive predict --model FOLDER`, and measure it with "
        "`factive evaluate --model FOLDER`.\n\n"
        f"- Architecture: {record.arch}, on the frozen encoder {record.encoder}\n"
        f"- Data: {data}; {len(set(record.verbs) - {''}):,} named verbs\n"
        f"- Settings: {settings}; seed {record.seed}\n"
        f"- Made with: {versions}\n"
    )
