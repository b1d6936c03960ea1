"""The records of a turn: what a planner is given, what it proposes, and what came of it."""

import hashlib
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Protocol

from pydantic import BaseModel, Field

from supportbot.agent.frame import OTHER, SMALLTALK, UNSURE, Act, tool_of
from supportbot.agent.shop import ShopView
from supportbot.agent.state import State
from supportbot.agent.tool import Json, Outcome, Spec

UNPROVEN = "unproven"  # a refusal's reason: the request goes on once the customer has proved who they are


class Call(BaseModel):
    tool: str
    args: Json = {}
    id: str = Field("", exclude=True)  # a remote model's own id for it
    is_garbled: bool = Field(False, exclude=True)  # its arguments were not a JSON object

    def is_same(self, other: "Call") -> bool:
        return (self.tool, self.args, self.is_garbled) == (other.tool, other.args, other.is_garbled)


@dataclass(frozen=True)
class Step:
    """A call and its result."""

    call: Call
    outcome: Outcome
    result: Json
    act: Act | None = None  # what it serves

    @property
    def is_planners_mistake(self) -> bool:
        """`error` holds a message for the planner; a tool's own refusals have a `reason` instead."""
        return self.outcome in (Outcome.INVALID, Outcome.ERROR) and "error" in self.result

    @property
    def digest(self) -> str:
        return digest((self.call.tool, self.result))

    @property
    def asks(self) -> str:
        """What would lift a refusal: another order, a phone or a variant."""
        return "" if self.outcome in (Outcome.OK, Outcome.NEEDS_CONFIRMATION) else self.result.get("asks", "")

    @property
    def orders(self) -> list[Json]:
        """Results hold the orders that they are about under `order` or `orders`."""
        orders = self.result.get("orders")
        found = orders if isinstance(orders, list) else [self.result.get("order")]
        return [order for order in found if isinstance(order, dict) and {"code", "status"} <= order.keys()]


def digest(value: object) -> str:
    return hashlib.blake2b(repr(value).encode(), digest_size=6).hexdigest()


class Remark(StrEnum):
    """What a turn comes to, when it calls for no tool."""

    GREETING = auto()
    THANKS = auto()
    GOODBYE = auto()
    BOT = auto()
    ACK = auto()
    YES = auto()
    NEVER_MIND = auto()
    OTHER = auto()
    UNSURE = auto()

    @property
    def intent(self) -> str:
        return self.value if self in (OTHER, UNSURE) else SMALLTALK


@dataclass
class Plan:
    """The frame. The fast planner gives acts; a chat model gives calls, which become acts once they are checked."""

    acts: list[Act] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    reading: list[Act] = field(default_factory=list)  # the fast planner's acts, to check those calls against
    options: list[Act] = field(default_factory=list)  # the likeliest readings of the whole turn, to offer when unsure
    is_settled: bool = False  # the acts need no deciding: they are a button's, or were queued
    is_taught: bool = False
    may_continue: bool = False  # the planner can use another round
    planner: str = "fast"
    model: str = ""


@dataclass(frozen=True)
class Round:
    plan: Plan
    steps: list[Step]


@dataclass(frozen=True)
class Ready:
    act: Act
    call: Call


@dataclass(frozen=True)
class Question:
    """Something that the customer must supply before the act can become a call."""

    act: Act
    tool: str
    asks: str
    options: Sequence[tuple[str, Act]] = ()  # each button's label, and the act that it would complete
    unmatched: str = ""  # their words that fit nothing, which is why we ask
    about: str = ""  # the goods, where the request names several
    so_far: str = ""  # the part of an address that they have given


@dataclass(frozen=True)
class Gap:
    """Something named that the customer does not have. It is said aloud, and the rest is answered."""

    words: str  # empty for a request that is not on record


Resolved = Ready | Question | Gap


@dataclass
class Turn:
    text: str  # every message that waited, one on each line
    lang: str
    tools: Mapping[str, Spec]
    shop: ShopView
    likeness: Callable[[str, str], float]  # of two names of goods, from -1 to 1
    deadline: float  # on the monotonic clock
    state: State = field(default_factory=State)
    card: Call | None = None  # the change that waits for its button
    history: Callable[[], list[tuple[str, str]]] = list  # earlier messages with their replies, oldest first
    announce: Callable[[], None] = lambda: None  # tell the customer that this will take a moment

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def is_change(self, act: str) -> bool:
        return tool_of(act) in self.tools and self.tools[tool_of(act)].changes


@dataclass
class Answer:
    """What a turn came to. The reply is rendered from this."""

    rounds: list[Round] = field(default_factory=list)
    tools: list[str] = field(default_factory=list)  # those that ran or wait for an argument, as they were asked for
    question: Question | None = None
    gaps: list[Gap] = field(default_factory=list)
    queued: list[Act] = field(default_factory=list)
    remark: Remark | None = None
    options: list[Act] = field(default_factory=list)  # what the customer may also have meant
    standing: Act | None = None  # asked for again, and already on the open card
    ends_task: bool = False  # the request that was in hand is dropped or replaced
    ends_queue: bool = False  # and so are those behind it
    kept: list[Act] = field(default_factory=list)  # what is to be left alone, by those too
    is_retracted: bool = False  # the customer took a change back
    is_stuck: bool = False

    @property
    def plan(self) -> Plan:
        return self.rounds[0].plan

    @property
    def steps(self) -> list[Step]:
        return [step for round_ in self.rounds for step in round_.steps]

    @property
    def sound_steps(self) -> list[Step]:
        return [step for step in self.steps if not step.is_planners_mistake]

    @property
    def card(self) -> Step | None:
        return next((step for step in self.steps if step.outcome == Outcome.NEEDS_CONFIRMATION), None)

    @property
    def held_up(self) -> Step | None:
        """A refusal that an answer would lift."""
        return next((step for step in self.sound_steps if step.asks), None)

    @property
    def intent(self) -> str:
        return self.tools[0] if self.tools else (self.remark or Remark.UNSURE).intent


class Planner(Protocol):
    def plan(self, turn: Turn, rounds: Sequence[Round]) -> Plan: ...


class Runner(Protocol):
    """Both methods log the call."""

    def run(self, call: Call, plan: Plan) -> Step: ...

    def reject(self, call: Call, plan: Plan, error: str) -> Step: ...


Resolver = Callable[[Act, Turn], Sequence[Resolved]]
