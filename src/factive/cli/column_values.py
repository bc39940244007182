"""Options of the form COLUMN=A,B."""

from collections.abc import Iterable

from factive.errors import FactiveError


def column_values(typed: Iterable[str], option: str) -> dict[str, list[str]]:
    """The values given for each column, over all uses of an option."""
    given: dict[str, list[str]] = {}
    for text in typed:
        column, _, values = text.partition("=")
        if not column.strip() or not values.strip():
            raise FactiveError(f"{option} {text}: give COLUMN=VALUE, as in language=English.")
        given.setdefault(column.strip(), []).extend(map(str.strip, values.split(",")))
    return given
