"""The batch file for Mechanical Turk that Aaron White's fork of Ibex reads."""

import csv
import io
import json
from typing import Any
from urllib.parse import quote

from factive.collect.lists import Lists, Row
from factive.collect.page import page_settings, shown_trial, templates
from factive.study.spec import Spec

COLUMNS = ("gitid", "shuffleSequence", "practiceItemTypes", "defaults", "items")
# The commit of github.com/aaronstevenwhite/ibex that the HIT loads.
GIT_ID = "821842de48886baf8f9af08e22b499e823d58ec7"
SEQUENCE = (
    'seq("intro", startsWith("factive:practice:"), '
    'shuffle(randomize(startsWith("factive:test:")), randomize(startsWith("factive:check:"))), '
    '"questions")'
)
SLIDER_PIXELS = 400


def batch(spec: Spec, lists: Lists) -> str:
    """The CSV, with one finished list a row."""
    study = page_settings(spec)
    html: Any = templates.get_template("ibex.html").module
    scale = study["scale"]
    slider = {
        "startValue": scale["low"],
        "endValue": scale["high"],
        "decimalPlaces": scale["digits"],
        "scaleLabels": True,
        "scaleWidth": SLIDER_PIXELS,
    }
    buttons = {"as": [html.text(level) for level in scale["levels"]], "presentAsScale": True}
    defaults = ["Question", buttons] if scale["levels"] else ["Scale", slider]
    opening = [
        ["intro", "Message", {"html": html.consent(study), "consentRequired": True}],
        ["intro", "Message", {"html": html.message(study["instructions"])}],
    ]
    closing = [["questions", "Form", {"html": html.questions(study)}]] if spec.questions else []

    def item(row: Row) -> list[Any]:
        elements: list[Any] = [_item_type(row)]
        for rating in study["ratings"]:
            low, high = rating["labels"]
            prompt = html.prompt(row, scale["name"], rating)
            if scale["levels"]:
                ends = {"leftComment": html.text(low), "rightComment": html.text(high)}
                elements += ["Question", {"q": prompt, **ends}]
            else:
                elements += ["Scale", {"html": prompt, "leftLabel": low, "rightLabel": high}]
        if feedback := shown_trial(spec, row)["feedback"]:
            elements += ["Message", {"html": html.message([feedback])}]
        return elements

    writer = csv.writer(text := io.StringIO())
    writer.writerow(COLUMNS)
    for rows in lists.values():
        practice = [_item_type(row) for row in rows if row["kind"] == "practice"]
        items = [*opening, *map(item, rows), *closing]
        writer.writerow([GIT_ID, SEQUENCE, *map(_javascript, (practice, defaults, items))])
    return text.getvalue()


def _item_type(row: Row) -> str:
    """The type is the only field that Ibex returns whole, so it says what the item is."""
    return ":".join(["factive", *(quote(row[key], safe="") for key in ("kind", "list", "item"))])


def _javascript(value: object) -> str:
    """One line of ASCII that can neither end the script around it nor name a HIT's variable."""
    text = json.dumps(value, separators=(",", ":"))
    return text.replace("</", r"<\/").replace("<!", r"\u003c!").replace("$", r"\u0024")
