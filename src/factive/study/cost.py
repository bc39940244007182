"""What a design will take: people, time and money."""

from dataclasses import dataclass

import pandas as pd

from factive.study.spec import Spec

# Assumptions, on the generous side, since platforms judge pay by the time really taken.
WORDS_PER_MINUTE = 200
SECONDS_PER_ITEM = 10
SECONDS_PER_SECOND_RATING = 4
SECONDS_PER_QUESTION = 10


@dataclass(frozen=True)
class Estimate:
    """Before any exclusions. `minutes` and `pay` are for one participant with the longest list."""

    participants: int
    responses: int
    minutes: float
    pay: float
    cost: float


def estimate(spec: Spec, lists: pd.DataFrame) -> Estimate:
    """Participants, responses (to test items and checks), minutes, and cost with the fee."""
    texts = [spec.consent, spec.instructions, *(item.feedback for item in spec.practice)]
    per_item = SECONDS_PER_ITEM + SECONDS_PER_SECOND_RATING * bool(spec.response.acceptability)
    lengths = lists["list"].value_counts()
    seconds = int(lengths.max()) * per_item + len(spec.questions) * SECONDS_PER_QUESTION
    minutes = seconds / 60 + len(" ".join(texts).split()) / WORDS_PER_MINUTE
    participants = len(lengths) * spec.lists.participants
    pay = round(minutes / 60 * spec.collection.hourly_pay, 2)
    return Estimate(
        participants=participants,
        responses=int((lists["kind"] != "practice").sum()) * spec.lists.participants,
        minutes=minutes,
        pay=pay,
        cost=participants * pay * (1 + spec.collection.platform_fee),
    )
