"""The report on a study: who took part, how well they agree, and what they found."""

from pathlib import Path

import pandas as pd

from factive.files import PathLike, guard_output
from factive.ratings.cleaning import Cleaning, clean
from factive.ratings.judgments import is_test
from factive.ratings.normalization import Normalization, fit_ratings
from factive.report.figures import histogram, scatter
from factive.report.page import CREDIT, Block, Chart, Facts, Section, Table, write_page
from factive.report.scores import label_items, score_sections
from factive.study.results import clean_study
from factive.study.spec import load_spec


def report_study(
    folder: PathLike, output: PathLike | None = None, *, method: str = "auto", force: bool = False
) -> Path:
    """Write a study's `report.html`, or `output`, and return its path.

    The judgments are cleaned and normalized afresh by the study's settings, so the report is
    never behind the data, and no other file changes.
    """
    title = load_spec(folder).title
    path = Path(output or Path(folder, "report.html"))
    guard_output(path, force=force)
    _write(path, clean_study(folder, write=False), method, Path(folder).resolve().name, title)
    return path


def report_judgments(
    judgments: pd.DataFrame,
    output: PathLike,
    *,
    title: str = "Rating study",
    method: str = "auto",
    scale: str | None = None,
    force: bool = False,
) -> Path:
    """Write the same report for any table with `participant`, `item` and `response`."""
    guard_output(output, force=force)
    _write(Path(output), clean(judgments, scale=scale), method, title, "")
    return Path(output)


def _write(path: Path, cleaning: Cleaning, method: str, title: str, subtitle: str) -> None:
    if cleaning.items.empty:
        sections = [_overview(cleaning), _participants(cleaning)]
    else:
        fit = fit_ratings(cleaning.kept, method, cleaning.scale, keep_repeats=True)
        scores = label_items(fit.scores)
        sections = [
            _overview(cleaning),
            _participants(cleaning),
            _agreement(cleaning, fit, scores),
            *score_sections(scores, _distributions(cleaning, scores)),
        ]
    simulated = "simulated" in cleaning.participants
    write_page(path, title, sections, subtitle=subtitle, credit=CREDIT, simulated=simulated)


def _overview(cleaning: Cleaning) -> Section:
    excluded = cleaning.participants["excluded"]
    facts = {
        "participants kept": f"{(~excluded).sum():,} of {len(excluded):,}",
        "items": f"{len(cleaning.items):,}",
        "ratings": f"{cleaning.items['n'].sum():,}",
    }
    if cleaning.alpha is not None:
        facts["Krippendorff’s α"] = f"{cleaning.alpha:.2f}"
    if cleaning.split_half is not None:
        facts["split-half reliability"] = f"{cleaning.split_half:.2f}"
    blocks: list[Block] = [Facts(facts), cleaning.methods]
    if cleaning.items.empty:
        blocks.append("No ratings are left to score yet.")
    return Section("", blocks)


def _participants(cleaning: Cleaning) -> Section:
    people = cleaning.participants.sort_values("excluded")
    people = people.assign(outcome=people["excluded"].map({False: "kept", True: "excluded"}))
    blocks: list[Block] = []
    timed = people["seconds"].notna().any()
    if people["agreement"].notna().any():
        figure = scatter(
            people,
            "seconds" if timed else "n",
            "agreement",
            label="participant",
            hover=["list", "checks_failed"],
            color="outcome",
            height=300,
            x_title="median seconds a response" if timed else "ratings given",
            y_title="correlation with the others",
        )
        caption = "A point is a participant. Those excluded by another rule first are not drawn."
        blocks.append(Chart(figure, "Each participant’s agreement with the others", caption))
    if len(cleaning.exclusions):
        exclusions = cleaning.exclusions[["participant", "rule", "reason"]]
        blocks.append(Table(exclusions, "Exclusions", "One row for each rule that someone broke."))
    else:
        blocks.append("Nobody was excluded.")
    short = cleaning.lists.loc[cleaning.lists["needed"] > 0, ["list", "kept", "excluded", "needed"]]
    if len(short):
        caption = f"Participants still needed in all: {short['needed'].sum():,}."
        blocks.append(Table(short, "Lists that are not yet full", caption))
    return Section("Participants", blocks)


def _agreement(cleaning: Cleaning, fit: Normalization, scores: pd.DataFrame) -> Section:
    items = scores.drop(columns=["agreement", "flagged"], errors="ignore").merge(
        cleaning.items[["item", "agreement", "flagged"]]
    )
    if items["agreement"].isna().all():
        return Section("Agreement", ["Agreement needs several ratings of several items."])
    items = items.sort_values("flagged")
    items["raters"] = items["flagged"].map({False: "agree", True: "flagged: raters disagree"})
    by_item = scatter(
        items,
        "score",
        "agreement",
        label="label",
        hover=items.columns.intersection(["antecedent", "consequent", "n"]).tolist(),
        color="raters" if items["flagged"].any() else None,
        height=300,
    )
    blocks: list[Block] = [
        Chart(
            by_item,
            "Agreement on each item",
            "At 1 an item’s raters gave the same answer. At 0 their answers differ as much as "
            "answers to different items do.",
        )
    ]
    flagged = items[items["flagged"]].sort_values("agreement")
    if len(flagged):
        shown = ["antecedent", "consequent"] if "antecedent" in flagged else ["item"]
        columns = flagged.filter([*shown, "n", "score", "agreement"])
        blocks.append(Table(columns, "Items on which raters disagree"))
    styles = scatter(
        fit.participants,
        "shift",
        "scale",
        label="participant",
        hover=["noise", "n"],
        height=300,
        x_title="shift: answers lower or higher",
        y_title="scale: answers more extreme",
    )
    caption = "Normalization corrects for these differences. A typical participant is at (0, 1)."
    return Section("Agreement", [*blocks, Chart(styles, "How people use the scale", caption)])


def _distributions(cleaning: Cleaning, scores: pd.DataFrame) -> list[Block]:
    panel = "inference" if 1 < scores["inference"].nunique() <= 8 else None
    normalized = histogram(scores, "score", panel=panel, x_title="normalized score")
    tests = cleaning.kept[is_test(cleaning.kept)]
    raw = histogram(
        cleaning.scale.to_unit(tests).to_frame("response"),
        "response",
        x_title=f"response on the scale {cleaning.scale}, from 0 to 1",
        y_title="ratings",
    )
    return [
        Chart(
            normalized,
            "Normalized ratings",
            "An item’s score is a typical participant’s expected response, from 0 to 1.",
        ),
        Chart(raw, "Responses as given", "The test items of the participants kept."),
    ]
