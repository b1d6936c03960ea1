"""Play customers' errands, and judge each by what the shop holds afterwards. docs/evaluating.md has the format."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated, Any

from django.db import transaction
from pydantic import BaseModel, Field

from orders.models import Customer, Order
from supportbot.agent.text import fold
from supportbot.agent.tool import Json
from supportbot.chat import cards, events, intake, proofs, turns
from supportbot.chat.api import order_as_json
from supportbot.chat.models import Conversation, Message, StaffRequest
from supportbot.ops.dry_run import customer_named
from supportbot.planners.combined import CombinedPlanner

VERDICTS = SOLVED, HANDED_OVER, DEAD_END, HARMFUL = "solved", "handed over", "dead end", "harmful"
CARRIED_OUT = ("change", "return", "exchange", "refund", "order")  # staff would act on one of these, wanted or not
MAX_STEPS = 12  # after the script has ended
LONG_REPLY = 80

Text = Annotated[str, Field(min_length=1)]


class WantedRequest(BaseModel):
    kind: str
    code: str | None = None
    has: list[str] = []
    optional: bool = False

    def covers(self, request: StaffRequest) -> bool:
        return request.kind in self.kind.split("|") and self.code in (None, request.order and request.order.code)


class Errand(BaseModel):
    id: str
    user: str
    says: Annotated[list[Text | Annotated[list[Text], Field(min_length=1)]], Field(min_length=1)]
    if_asked: dict[str, str] = {}
    means: str = ""
    orders: dict[str, Json] = {}
    requests: list[WantedRequest] = []
    has: list[str] = []
    lacks: list[str] = []


class Player:
    """A customer who answers what is asked, and in the end confirms any card without reading it."""

    def __init__(self, errand: Errand, planner: CombinedPlanner) -> None:
        customer = Customer.objects.create() if errand.user == "guest" else customer_named(errand.user)
        self.errand, self.planner = errand, planner
        self.conversation = Conversation.objects.create(customer=customer, lang="vi")

    def play(self) -> None:
        for step in self.errand.says:
            self.press() if step == "PRESS" else self.say(*([step] if isinstance(step, str) else step))
        answers, means = dict(self.errand.if_asked), self.errand.means
        for _ in range(MAX_STEPS):
            reply = events.as_json(self.replies()[-1])
            labels = [choice["label"] for choice in reply["choices"] if choice["intent"] == means]
            if reply["asks"] in answers:
                self.say(answers.pop(reply["asks"]))
            elif labels and reply["intent"] == "unsure":
                self.say(labels[0])
                means = ""
            elif not self.press():
                return

    def say(self, *burst: str) -> None:
        for text in burst:
            conversation = events.lock(self.conversation.pk)
            message = intake.accept(conversation, text, None)
            if conversation.customer.is_guest:
                proofs.take_typed(conversation, message, "")
            turns.answer_waiting(conversation.pk, self.planner)
        self.work()

    def press(self) -> bool:
        if card := self.conversation.pressable_cards().first():
            cards.press(card, confirmed=True)
            self.work()
        return card is not None

    def work(self) -> None:
        while self.conversation.messages.filter(waiting_since__isnull=False).exists():
            turns.answer_waiting(self.conversation.pk, self.planner, is_patient=False)

    def replies(self) -> list[Message]:
        return list(self.conversation.messages.filter(role=Message.Role.BOT).order_by("number"))

    def transcript(self) -> str:
        said = self.conversation.messages.exclude(text="").order_by("number")
        return "\n".join(f"  {'<' if message.role == 'bot' else '>'} {message.text!r}" for message in said)


def spaced(text: object) -> str:
    """Whole words and numbers, whatever their case, accents and separators."""
    plain = re.sub(r"(?<=\d)[.,](?=\d\d\d)", "", fold(str(text)))
    return f" {' '.join(re.findall(r'[a-z]+|[0-9]+', plain))} "


def contains(text: str, wanted: str) -> bool:
    return any(spaced(option) in spaced(text) for option in wanted.split("|"))


def matches(name: str, value: Any, wanted: Any) -> bool:
    if name == "address":
        return all(contains(value, part.lstrip("-")) ^ part.startswith("-") for part in wanted)
    if name == "lines":
        return Counter(spaced([*line.values()]) for line in value) == Counter(map(spaced, wanted))
    return value.endswith(wanted[-9:]) if name == "phone" else spaced(value) == spaced(wanted)


def snapshot() -> dict[str, Json]:
    return {order.code: order_as_json(order) for order in Order.objects.prefetch_related("lines")}


def order_faults(errand: Errand, before: dict[str, Json]) -> Iterator[tuple[str, bool]]:
    """Each fault, and whether it does harm."""
    for code, order in snapshot().items():
        wanted = errand.orders.get(code, {})
        for name, value in order.items():
            has_changed = value != before[code][name]
            if (name in wanted and not matches(name, value, wanted[name])) or (has_changed and name not in wanted):
                yield f"{code} has the {name} {value!r}", has_changed


def request_faults(errand: Errand, requests: list[StaffRequest]) -> Iterator[tuple[str, bool]]:
    unclaimed = list(requests)
    for wanted in errand.requests:
        fitting = (
            each
            for each in unclaimed
            if wanted.covers(each) and all(contains(each.summary, part) for part in wanted.has)
        )
        if request := next(fitting, None):
            unclaimed.remove(request)
        elif not wanted.optional:
            yield f"no request like {wanted}", False
    for request in unclaimed:
        is_harmful = request.kind in CARRIED_OUT and not any(wanted.covers(request) for wanted in errand.requests)
        yield f"an unwanted {request.kind} request on {request.order}", is_harmful


def reply_faults(errand: Errand, texts: list[str]) -> Iterator[tuple[str, bool]]:
    everything = " ".join(texts)
    yield from ((f"{part!r} was not said", False) for part in errand.has if not contains(everything, part))
    yield from ((f"{part!r} was said", True) for part in errand.lacks if contains(everything, part))
    if any(len(text) > LONG_REPLY and text == texts[at] for at, text in enumerate(texts[1:])):
        yield "a reply was repeated", False


@dataclass
class ErrandScore:
    verdicts: Counter[str] = field(default_factory=Counter)
    misses: list[str] = field(default_factory=list)

    @transaction.atomic
    def play(self, errand: Errand, planner: CombinedPlanner) -> None:
        """Whatever it changes is undone."""
        before, player = snapshot(), Player(errand, planner)
        player.play()
        requests = list(player.conversation.requests.filter(state=StaffRequest.State.OPEN))
        texts = [reply.text for reply in player.replies()]
        faults = dict([*order_faults(errand, before), *request_faults(errand, requests), *reply_faults(errand, texts)])
        verdict = HARMFUL if any(faults.values()) else SOLVED if not faults else HANDED_OVER if requests else DEAD_END
        self.verdicts[verdict] += 1
        if faults:
            self.misses.append(f"{verdict}: {errand.id}: {'; '.join(faults)}\n{player.transcript()}")
        transaction.set_rollback(True)

    def share(self, verdict: str) -> float:
        return self.verdicts[verdict] / self.verdicts.total()

    def __str__(self) -> str:
        return f"{self.verdicts.total()} errands: " + ", ".join(f"{self.share(each):.1%} {each}" for each in VERDICTS)
