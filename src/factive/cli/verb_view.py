"""Draw verb profiles in a terminal."""

from collections.abc import Sequence

import pandas as pd
from rich.console import Console
from rich.text import Text

from factive.lexicon.acceptability import ACCEPTABLE
from factive.lexicon.lookup import VerbProfile

_TITLES = {
    "factive": "factive",
    "veridical": "veridical",
    "antiveridical": "anti-veridical",
    "implicative": "implicative",
    "negraising": "neg-raising",
}
_COLOURS = {"veridicality": "blue", "negraising": "magenta", "belief": "cyan", "desire": "yellow"}
_ATTITUDES = {
    "belief": {"positive": "believes it", "negative": "does not believe it"},
    "desire": {"positive": "wants it", "negative": "does not want it"},
}
_UNDER_NEGATION = {
    "reverses": "; negation reverses this",
    "cancelled": "; negation cancels this",
    "survives": ", even under negation",
}
_NUMBERS_WIDTH = len("  0.97  0.90-1.00")


def print_profiles(profiles: Sequence[VerbProfile], brief: bool) -> None:
    """Print each verb's frames and its nearest verbs, then where the scores come from."""
    console = Console(highlight=False)
    for profile in profiles:
        for _, words in profile.words.iterrows():
            _print_words(console, words)
            if not brief:
                _print_scores(console, profile.scores, words["frame"])
            console.print()
        if profile.similar:
            names = ", ".join(profile.similar).replace("_", " ")
            title = f"Verbs most similar to {profile.verb.replace('_', ' ')}: "
            console.print(Text.assemble((title, "bold"), names, "\n"))
    if not all(profile.predicted for profile in profiles):
        note = "People's ratings (MegaAttitude), from 0 unlikely to 1 likely; 95% intervals."
        console.print(Text(note, "dim"))
    if any(profile.predicted for profile in profiles):
        console.print(Text("Predicted scores are a model's, with 80% intervals.", "dim"))


def _print_words(console: Console, words: pd.Series) -> None:
    if words["predicted"]:
        remark = Text("PREDICTED: nobody rated this", "bold red")
    else:
        odd = ", sounds odd" if words["acceptability"] < ACCEPTABLE else ""
        remark = Text(f"acceptability {words['acceptability']:.2f}{odd}", "dim")
    verb = Text(f" {words['verb'].replace('_', ' ')} ", "bold reverse")
    console.print(Text("  ").join([verb, Text(words["frame"], "bold"), remark]))
    lines = [_properties(words)]
    for holder, prefix in (("A", ""), ("B", "object_")):
        lines += [_component(words, prefix, inference, holder) for inference in _ATTITUDES]
    for line in filter(None, lines):
        console.print(Text("  ") + line)


def _properties(words: pd.Series) -> Text:
    """What holds, in bold, then what does not, then what is unclear."""
    answers = {title: words[f"is_{name}"] for name, title in _TITLES.items()}
    if answers["anti-veridical"] != "yes":
        del answers["anti-veridical"]
    forms = {"yes": ("{}", "bold green"), "no": ("not {}", ""), "unclear": ("{} unclear", "italic")}
    return Text(", ").join(
        Text(form.format(title), style)
        for answer, (form, style) in forms.items()
        for title in answers
        if answers[title] == answer
    )


def _component(words: pd.Series, prefix: str, inference: str, holder: str) -> Text:
    name = prefix + inference
    if not (word := words[name]):
        return Text()
    style = {"absent": "", "unclear": "italic"}.get(word, "bold green")
    line = Text(name.replace("_", "'s ") + " " + word, style)
    if sign := words[f"{name}_sign"]:
        negated = _UNDER_NEGATION.get(words[f"{name}_negated"], "")
        return Text.assemble(line, f": {holder} {_ATTITUDES[inference][sign]}{negated}")
    return line


def _print_scores(console: Console, scores: pd.DataFrame, frame: str) -> None:
    """Under each consequent, a bar for each antecedent. All of a verb's bars line up."""
    sentence_width = int(scores["antecedent"].str.len().max()) + 6
    bar_width = min(max(console.width - sentence_width - _NUMBERS_WIDTH, 8), 25)
    shades = "#=-." if console.options.ascii_only else "█▓░·"
    rows = scores[scores["frame"] == frame]
    console.print()
    for (inference, consequent), group in rows.groupby(["inference", "consequent"], sort=False):
        colour = _COLOURS[str(inference)]
        title = _TITLES.get(str(inference), str(inference)).capitalize()
        console.print(Text.assemble((f"  {title}: ", f"bold {colour}"), (str(consequent), colour)))
        for _, row in group.iterrows():
            line = Text.assemble(
                f"    {row['antecedent']}".ljust(sentence_width),
                (_bar(row, bar_width, shades), colour),
                (f"  {row['score']:.2f}", "bold"),
                (f"  {row['low']:.2f}-{row['high']:.2f}", "dim"),
            )
            console.print(line, soft_wrap=True)


def _bar(row: pd.Series, width: int, shades: str) -> str:
    """Solid up to the interval, dark from there to the score, and light to the interval's end."""
    bar = ""
    for shade, end in zip(shades, (row["low"], row["score"], row["high"], 1), strict=True):
        bar = bar.ljust(round(end * width), shade)
    return bar
