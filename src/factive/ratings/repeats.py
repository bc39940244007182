"""Tell rows that were pasted twice from ratings that were really given twice.

A row that repeats a participant and an item is *changed* if any cell differs from the earlier
rows, and a *copy* if none does. Changed rows are repeated measures. A copy may be one too, since
people do give the same answer again; it counts as pasted where chance cannot explain it.
"""

import pandas as pd

from factive.errors import FactiveError
from factive.tables import locate

LONG_SESSION = 100  # ratings, past which a participant may meet an item again by accident
HABIT = 0.1  # the share of a participant's answers that makes one answer a favourite
CHANCE = 1e-4  # a run of copies less likely than this is a pasted block


def refuse_pasted_rows(table: pd.DataFrame, repeated: pd.Series) -> None:
    """Raise an error naming the first pasted row. `repeated` marks all rows of a repeated pair."""
    rows = table.reset_index(drop=True)[repeated.to_numpy()]
    # An unnamed column holds row numbers from R or pandas, which say nothing of the rating.
    cells = [name for name in rows if not str(name).lower().startswith("unnamed")]
    position = rows.index.to_series()
    original = position.groupby([rows[name] for name in cells], dropna=False).transform("first")
    copy = original != position
    if not copy.any():
        return
    changed = rows.duplicated(["participant", "item"]) & ~copy
    pasted = copy & (
        _in_numbered_trials(rows, copy)
        | _in_copied_block(rows, original, copy, changed)
        | _without_repeated_measures(table, rows, original, copy, changed)
    )
    if pasted.any():
        first = int(position[pasted].iloc[0])
        others = f", and {pasted.sum() - 1:,} more rows are copies too" if pasted.sum() > 1 else ""
        raise FactiveError(
            f"{locate(table, table.index[first])} repeats row {table.index[original[first]]} "
            f"(participant {rows['participant'][first]}, item {rows['item'][first]}){others}. "
            "Delete duplicate rows. If people really gave these ratings twice, add a trial column "
            "that tells them apart, or pass --keep-repeats."
        )


def _in_numbered_trials(rows: pd.DataFrame, copy: pd.Series) -> pd.Series:
    """Rows of participants whose trial numbers, but for the copies, tell their repeats apart."""
    if "trial" not in rows:
        return pd.Series(False, rows.index)
    # Someone who took a whole list again has the same trial numbers again.
    reused = rows.duplicated(["participant", "trial"]) & ~copy
    return ~reused.groupby(rows["participant"]).transform("any")


def _in_copied_block(
    rows: pd.DataFrame, original: pd.Series, copy: pd.Series, changed: pd.Series
) -> pd.Series:
    """Rows in a run of copies of consecutive rows, too long for people's consistency."""
    distance = (rows.index.to_series() - original).where(copy)
    run = (distance != distance.shift()).cumsum()
    # One answer given over and over is no evidence.
    length = (rows["response"] != rows["response"].shift()).groupby(run).transform("sum")
    outside = copy.sum() - copy.groupby(run).transform("sum")
    consistency = (outside + 1) / (outside + changed.sum() + 2)
    return pd.Series((length > 1) & ((copy | changed).sum() * consistency**length < CHANCE))


def _without_repeated_measures(
    table: pd.DataFrame,
    rows: pd.DataFrame,
    original: pd.Series,
    copy: pd.Series,
    changed: pd.Series,
) -> pd.Series:
    """Rows of participants who never changed an answer, unless repeats are the study's design."""
    who = rows["participant"]
    if who[changed].nunique() >= table["participant"].nunique() / 4:
        return pd.Series(False, rows.index)
    unexplained = copy & ~changed.groupby(who).transform("any")
    if unexplained.sum() != 1:
        return unexplained
    row = rows.index[int(unexplained.argmax())]
    answers = table["response"][table["participant"] == who[row]]
    favourite = (answers == rows["response"][row]).mean() >= HABIT
    # In a sorted table every repeat stands under its first rating, pasted or not.
    is_sorted = changed.any() and (rows.index.to_series().diff()[changed] == 1).all()
    like_a_paste = row == len(table) - 1 or (row == original[row] + 1 and not is_sorted)
    return unexplained & (like_a_paste or not favourite or len(answers) <= LONG_SESSION)
