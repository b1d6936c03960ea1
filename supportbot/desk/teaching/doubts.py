"""The messages that the bot may have got wrong, with similar ones together."""

import re
from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet

from supportbot.agent.text import fold, words
from supportbot.chat.models import Message, ToolCall
from supportbot.desk.labels import NO_POLICY, POLICY_TOOL, UNSURE
from supportbot.desk.models import Example

NEWEST = 300
MAX_WORDINGS = 6  # in one group: staff must read all that a click teaches
ALIKE = 0.45
# "Don't cancel" looks very like "cancel". The t is that of "don't".
NEGATIONS = {"không", "khong", "ko", "k", "đừng", "dung", "chưa", "khỏi", "no", "not", "never", "dont", "t"}


@dataclass
class Group:
    wordings: list[list[Message]]  # the bot's replies, by the wording that they answered

    @property
    def replies(self) -> list[Message]:
        return [reply for same in self.wordings for reply in same]

    @property
    def customers(self) -> int:
        return len({reply.conversation.customer_id for reply in self.replies})


def doubtful_replies() -> QuerySet[Message]:
    """Those that staff have not dealt with, newest first."""
    unanswered = ToolCall.objects.filter(message=OuterRef("in_reply_to"), result__reason=NO_POLICY)
    dealt_with = Example.objects.filter(message=OuterRef("in_reply_to"), is_side_effect=False)
    in_doubt = Q(intent=UNSURE) | Q(rating=-1) | Q(Exists(unanswered), intent=POLICY_TOOL)
    replies = Message.objects.filter(in_doubt, ~Exists(dealt_with), in_reply_to__isnull=False)
    return replies.select_related("in_reply_to", "conversation").order_by("-pk")


def reading_of(reply: Message) -> str:
    missed = [call["tool"] for call in reply.extra.get("calls", []) if call["outcome"] == ToolCall.Outcome.NOT_FOUND]
    return NO_POLICY if POLICY_TOOL in missed else reply.intent


def groups() -> list[Group]:
    """What troubled the most customers comes first."""
    found: list[tuple[Shape, Group]] = []
    for text, same in by_wording(list(doubtful_replies()[:NEWEST])).items():
        shape = Shape.of(text)
        near = (group for first, group in found if len(group.wordings) < MAX_WORDINGS and first.is_like(shape))
        if group := next(near, None):
            group.wordings.append(same)
        else:
            found.append((shape, Group([same])))
    return sorted((group for _, group in found), key=lambda group: -group.customers)


def by_wording(replies: list[Message]) -> dict[str, list[Message]]:
    same = defaultdict(list)
    for reply in replies:
        text = reply.question
        same[" ".join(words(text)) or text].append(reply)
    return same


@dataclass(frozen=True)
class Shape:
    """A text's runs of three letters, whatever its accents and numbers."""

    runs: frozenset[str]
    is_negated: bool

    @classmethod
    def of(cls, text: str) -> "Shape":
        plain = re.sub(r"\d+", "0", fold(f" {' '.join(words(text)) or text} "))
        return cls(frozenset(plain[i : i + 3] for i in range(len(plain) - 2)), not NEGATIONS.isdisjoint(words(text)))

    def likeness(self, other: "Shape") -> float:
        return len(self.runs & other.runs) / (len(self.runs | other.runs) or 1)

    def is_like(self, other: "Shape") -> bool:
        return self.is_negated == other.is_negated and self.likeness(other) >= ALIKE
