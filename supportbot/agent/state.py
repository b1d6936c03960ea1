"""What a conversation carries from one turn to the next. Only this module and `remembering` write it."""

from datetime import datetime
from unicodedata import normalize

from pydantic import BaseModel

from supportbot.agent.frame import Act, Role, Span


class Choice(BaseModel):
    """A button. Picking it does its act."""

    label: str
    intent: str
    act: Act


class State(BaseModel):
    task: Act | None = None  # the request in hand: it waits for an answer, for proof or for its card's button
    asked: str = ""  # what it waits for, if for an answer
    queued: list[Act] = []  # requests that come up after it
    last: Act | None = None  # the latest one dealt with, for follow-ups: "and to Hanoi?"
    after: str = ""  # what the latest reply was: track, fee, policy, bank, refusal or staff
    focus: str = ""  # the order under discussion
    missing: str = ""  # goods just asked about, and in none of their orders
    unread: str = ""  # the latest turns, if little was made of them: the next may complete them
    listed: list[str] = []  # the orders last shown, for "the second one"
    choices: list[Choice] = []
    offer: Act | None = None  # what "yes" would accept
    doubts: int = 0  # turns in a row that got nowhere
    told: list[str] = []  # digests of the answers last given, so that none is given twice running
    said: str = ""  # a digest of the latest reply
    has_said: set[str] = set()  # things to say only once in a conversation
    at: datetime | None = None  # when it was stored

    @property
    def acts(self) -> list[Act]:
        return [act for act in (self.task, self.last, *self.queued, *(choice.act for choice in self.choices)) if act]

    def picked(self, text: str) -> Choice | None:
        """The button that the text stands for, by its label or its number."""
        by_text = {normalize("NFKC", choice.label): choice for choice in self.choices}
        if self.asked in ("", "order", "item"):  # a size or a quantity is a number too
            by_text = {str(number): choice for number, choice in enumerate(self.choices, 1)} | by_text
        return by_text.get(normalize("NFKC", text))

    def after_press(self, *, is_confirmed: bool) -> "State":
        """A card has been pressed, so its request is no longer in hand."""
        last = self.task if is_confirmed else None
        return self.model_copy(update={"task": None, "asked": "", "last": last, "after": "", "told": []})

    def offering(self, choices: list[Choice]) -> "State":
        return self.model_copy(update={"choices": choices, "offer": choices[0].act if choices else None, "said": ""})

    def after_proof(self, code: str, at: datetime) -> "State":
        """Go on with what was asked, or else a lookup, for the order that was proved: a form may correct a typo."""
        task = (self.task if self.asked else None) or Act(name="track")
        task = task.replacing([Role.CODE], Span(role=Role.CODE, text=code)).but(order="")
        in_hand = {"task": None, "asked": ""} if self.asked else {}
        return self.model_copy(update={**in_hand, "queued": [task, *self.queued], "told": [], "at": at})

    def after_takeover(self) -> "State":
        """When the bot is back, it must not take the next message for the answer to a question from before."""
        return State(focus=self.focus, has_said=self.has_said, at=self.at)
