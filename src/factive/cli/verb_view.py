"""Draw verb profiles in a terminal."""

from collections.abc import Sequence

import pandas as pd
from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from factive.lexicon.acceptability import ACCEPTABLE
from factive.lexicon.cells import COMPONENTS, cell_title
from factive.lexicon.lookup import VerbProfile
from factive.lexicon.profiles import PROPERTIES

_COLOURS = {"veridicality": "blue", "negraising": "magenta", "belief": "cyan", "desire": "yellow"}
_ATTITUDES = {
    "belief": {"positive": "believes it", "negative": "does not believe it"},
    "desire": {"positive": "wants it", "negative": "does not want it"},
}
_UNDER_NEGATION = {
    "reverses": "; negation reverses this",
    "cancelled": "; negation cancels this",
    "unclear": "; negation cancels or reverses this",
    "survives": ", even under negation",
}
_HOLDS, _OPEN = "bold green", "italic"
_NUMBERS_WIDTH = len("  0.97  0.90-1.00")


def print_profiles(profiles: Sequence[VerbProfile], brief: bool) -> None:
    """Print each verb's frames and its nearest verbs, then how to read the scores."""
    console = Console(highlight=False, markup=False, emoji=False)
    shades = "#=-." if console.options.ascii_only else "█▒░·"
    for profile in profiles:
        if profile.note:
            console.print(profile.note, "\n", sep="")
        for _, words in profile.words.iterrows():
            rows = profile.scores[profile.scores["frame"] == words["frame"]]
            console.print(_heading(words))
            for line in filter(None, _verdicts(words, rows, brief)):
                console.print(Padding.indent(line, 2))
            if not brief:
                _print_scores(console, rows, profile.scores["antecedent"].str.len().max(), shades)
            console.print()
        if profile.similar:
            title = f"Most similar to {_typed(profile.verb)}: "
            console.print(Text.assemble((title, "bold"), _typed(", ".join(profile.similar)), "\n"))
    if not all(profile.predicted for profile in profiles):
        console.print("From people's ratings (MegaAttitude), with 95% intervals.", style="dim")
    if any(profile.predicted for profile in profiles):
        console.print("Predicted scores are a model's, with 80% intervals.", style="dim")
    if not brief:
        console.print(
            f"A score is how likely the inference is, 0 to 1. Its interval is {shades[1:3]}, "
            "with the score where the shade changes. A and B are people.",
            style="dim",
        )


def _typed(verbs: str) -> str:
    return verbs.replace("_", " ")


def _heading(words: pd.Series) -> Text:
    parts = [Text(_typed(words["verb"]), "bold reverse"), Text(words["frame"], "bold")]
    if words["predicted"]:
        parts.append(Text("PREDICTED by a model", "bold red"))
    if pd.notna(acceptability := words["acceptability"]):
        odd = ", sounds odd" if acceptability < ACCEPTABLE else ""
        parts.append(Text(f"acceptability {acceptability:.2f}{odd}", "dim"))
    return Text("  ").join(parts)


def _verdicts(words: pd.Series, rows: pd.DataFrame, brief: bool) -> list[Text]:
    """The words for one frame, a line for the properties and one for each component."""
    example = Text(rows["antecedent"].iloc[0] if brief else "", "dim")
    unrated = [cell_title(name) for name in _COLOURS if name not in set(rows["inference"])]
    return [
        example,
        _properties(words),
        *(_component(words, name) for name in COMPONENTS if words[name]),
        Text(f"not rated: {', '.join(unrated)}" if unrated else "", "dim"),
    ]


def _properties(words: pd.Series) -> Text:
    """What holds, then what does not, then what is unclear."""
    answers = {name: words[f"is_{name}"] for name in PROPERTIES}
    if answers["antiveridical"] != "yes":
        del answers["antiveridical"]
    forms = {"yes": ("{}", _HOLDS), "no": ("not {}", ""), "unclear": ("unclear if {}", _OPEN)}
    return Text(", ").join(
        Text(form.format(cell_title(name)), style)
        for answer, (form, style) in forms.items()
        for name in answers
        if answers[name] == answer
    )


def _component(words: pd.Series, name: str) -> Text:
    word, title = words[name], name.replace("_", "'s ")
    if not (sign := words[f"{name}_sign"]):
        return Text(f"{title} {word}", _OPEN if word == "unclear" else "")
    holder = "B" if name.startswith("object") else "A"
    attitude = f"{holder} {_ATTITUDES[name.removeprefix('object_')][sign]}"
    if word == "unclear":
        return Text.assemble(f"{title}: {attitude}, ", ("unclear if backgrounded", _OPEN))
    negated = _UNDER_NEGATION[words[f"{name}_negated"]]
    return Text.assemble((f"{title} {word}", _HOLDS), f": {attitude}{negated}")


def _print_scores(console: Console, rows: pd.DataFrame, longest: int, shades: str) -> None:
    """Under each consequent, a bar for each antecedent. All of a verb's bars line up."""
    sentence_width = longest + 6
    bar_width = min(max(console.width - sentence_width - _NUMBERS_WIDTH, 8), 25)
    lines = [Text()]
    for (inference, consequent), group in rows.groupby(["inference", "consequent"], sort=False):
        colour, title = _COLOURS[str(inference)], cell_title(str(inference)).capitalize()
        lines.append(Text.assemble((f"  {title}: ", "bold"), str(consequent), style=colour))
        lines += [
            Text.assemble(
                f"    {row['antecedent']}".ljust(sentence_width),
                (_bar(row, bar_width, shades), colour),
                (f"  {row['score']:.2f}", "bold"),
                (f"  {row['low']:.2f}-{row['high']:.2f}", "dim"),
            )
            for _, row in group.iterrows()
        ]
    console.print(Text("\n").join(lines), soft_wrap=True)


def _bar(row: pd.Series, width: int, shades: str) -> str:
    """Solid up to the interval, dark from there to the score, and light to the interval's end."""
    bar = ""
    for shade, end in zip(shades, (row["low"], row["score"], row["high"], 1), strict=True):
        bar = bar.ljust(round(end * width), shade)
    return bar
