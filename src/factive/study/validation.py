"""Building blocks of the spec, and pydantic's errors in words that name the remedy."""

import re
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    StringConstraints,
    ValidationError,
)
from pydantic_core import ErrorDetails

from factive.errors import did_you_mean, listing

T = TypeVar("T")
MAX_PROBLEMS = 10


def as_list(value: object) -> list[object]:
    """Let one value stand without its brackets."""
    return list(value) if isinstance(value, list | tuple) else [value]


def _distinct(values: tuple[T, ...]) -> tuple[T, ...]:
    if not values:
        raise ValueError("the list is empty. Add a value, or remove the key")
    return tuple(dict.fromkeys(values))


def keyword(text: str) -> str:
    """One of a few fixed words, however it is spelled: `Neg-raising` is `negraising`."""
    return re.sub(r"[\s_-]", "", text.casefold())


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Choice = Annotated[T, BeforeValidator(lambda v: keyword(v) if isinstance(v, str) else v)]
# A list without repeats.
Many = Annotated[
    tuple[T, ...],
    BeforeValidator(as_list),
    AfterValidator(_distinct),
]


class Section(BaseModel):
    """A TOML table that takes no keys but its own."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


def explain(error: ValidationError, root: type[Section], path: Path) -> str:
    """Say what is wrong with a file, one problem to a line."""
    homes = _keys_by_section(root)
    problems = [_explain_one(details, homes) for details in error.errors()]
    return "\n".join(f"{path}: {problem}" for problem in problems[:MAX_PROBLEMS])


def _keys_by_section(kind: Any, name: str = "") -> dict[str, list[str]]:
    """The keys of every table that a type holds, by the table's dotted name."""
    if isinstance(kind, type) and is_dataclass(kind):
        return {name: [field.name for field in fields(kind)]}
    if isinstance(kind, type) and issubclass(kind, Section):
        homes = {name: list(kind.model_fields)}
        parts = [(f.annotation, f"{name}.{key}") for key, f in kind.model_fields.items()]
    else:
        homes, parts = {}, [(argument, name) for argument in get_args(kind)]
    for part, part_name in parts:
        homes |= _keys_by_section(part, part_name.lstrip("."))
    return homes


def _explain_one(details: ErrorDetails, homes: dict[str, list[str]]) -> str:
    names = [part for part in details["loc"] if isinstance(part, str) and part[:1] != "<"]
    key, value = ".".join(names), details["input"]
    if details["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        return _unknown_key(".".join(names[:-1]), names[-1], homes)
    if details["type"] == "missing":
        return f"{key} is missing. Add it."
    if details["type"] == "value_error":
        return f"{key}: {str(details['ctx']['error']).rstrip('.')}.".removeprefix(": ")
    if details["type"] == "literal_error":
        choices = re.findall(r"'(\w+)'", details["ctx"]["expected"])
        hint = did_you_mean(str(value), choices)
        return f"{key} cannot be {value!r}.{hint} The choices are: {listing(choices)}."
    advice = details["msg"].replace("Input should", "It should")
    return f"{key} cannot be {value!r}. {advice}."


def _unknown_key(section: str, key: str, homes: dict[str, list[str]]) -> str:
    def place(name: str) -> str:
        return f"under [{name}]" if name else "at the top of the file"

    if elsewhere := [place(name) for name, keys in homes.items() if key in keys]:
        return f"{key} does not belong {place(section)}. Put it {' or '.join(elsewhere)}."
    advice = did_you_mean(key.casefold(), homes[section])
    return f"unknown key {key!r} {place(section)}." + (
        advice or f" The keys there are: {listing(homes[section], 20)}."
    )
