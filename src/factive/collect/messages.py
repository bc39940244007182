"""What a participant's page may send, and the ways in which it may be turned away."""

import re
from typing import Annotated

from pydantic import BaseModel, Field

from factive.collect.page import LONGEST_ANSWER

PLATFORM_ID = re.compile(r"\w[\w.@+ -]{0,127}")
PROLIFIC_ID = re.compile(r"[0-9a-fA-F]{24}")


class Message(BaseModel):
    """`token` is a secret that the participant's browser made up, and is all that names them."""

    token: str = Field(pattern=r"^[\w-]{16,128}$")


class Arrival(Message):
    """The ids in the participant's link."""

    platform_id: str = ""
    study_id: str = ""
    session_id: str = ""

    @property
    def from_prolific(self) -> bool:
        return bool(PROLIFIC_ID.fullmatch(self.platform_id))


class Answer(Message):
    trial: int = Field(ge=1)
    response: str
    acceptability: str | None = None
    seconds: float = Field(ge=0, allow_inf_nan=False)


class AboutYou(Arrival):
    answers: dict[str, Annotated[str, Field(max_length=LONGEST_ANSWER)]]


class Preview(Message):
    list: str


class Refusal(Exception):
    """A reply that is not success. The page ends with a `title`, and tries again without one."""

    def __init__(self, status: int, title: str, message: str) -> None:
        self.status, self.title, self.message = status, title, message


FULL = (
    409,
    "This study is full",
    "Thank you for your interest. All places are taken at the moment.\n\n"
    "If you came from Prolific, please return your submission: this does not count against you.",
)
BEGUN_ELSEWHERE = (
    403,
    "You have already begun this study",
    "Someone has taken part with this ID in another browser. If that was you, please go on in "
    "that browser, or open the study again from Prolific.\n\n"
    "If you cannot, please write to the researcher.",
)
BROKEN_LINK = (
    400,
    "This link is not complete",
    "It should hold your participant ID. Please open the study from where you found it, "
    "or write to the researcher.",
)
NO_PREVIEW = (403, "This preview link is not valid", "Open the preview from the dashboard.")
UNKNOWN = (401, "Your session was not found", "Please reload the page, or write to the researcher.")
MALFORMED = (400, "Something went wrong", "The study could not use this. Please reload the page.")
TOO_MANY = (429, "", "The server is busy.")
NOT_STORED = (507, "", "The server cannot store anything at the moment: its disk may be full.")
