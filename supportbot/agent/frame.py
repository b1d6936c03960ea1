"""What was understood: the customer's acts, each with its spans. `training/README.md` explains every act and role."""

from collections.abc import Collection
from enum import StrEnum, auto

from pydantic import BaseModel, Field

from supportbot.agent.tool import Json


class Role(StrEnum):
    CODE = auto()
    GOODS = auto()
    ORDER = auto()  # goods that only name a whole order
    INSTEAD = auto()
    VARIANT = auto()
    OLD = auto()
    BIGGER = auto()
    SMALLER = auto()
    COUNT = auto()
    TOTAL = auto()
    ADDRESS = auto()
    NAME = auto()
    PHONE = auto()
    REASON = auto()
    AMOUNT = auto()
    UNDER = auto()
    WEIGHT = auto()
    WHEN = auto()
    NEWEST = auto()
    OLDEST = auto()
    FIRST = auto()
    SECOND = auto()
    THIRD = auto()
    OTHER = auto()
    ALL = auto()
    UNSENT = auto()
    SHIPPED = auto()
    RECEIVED = auto()


PLACES_IN_LIST = (Role.FIRST, Role.SECOND, Role.THIRD)
DESCRIPTIONS = (Role.WHEN, Role.NEWEST, Role.OLDEST, Role.UNSENT, Role.SHIPPED, Role.RECEIVED, *PLACES_IN_LIST)
POINTERS = (Role.CODE, Role.GOODS, Role.ORDER, Role.OTHER, Role.ALL, *DESCRIPTIONS)  # these say which order


class Note(StrEnum):
    """What deciding tells resolving about a request, beyond its spans."""

    SAME_AGAIN = auto()  # an exchange for the very same goods
    MAY_BE_PART = auto()  # it does not mean a whole order unless they say so
    STILL_WANTED = auto()  # a lookup that answers "don't cancel it"
    NO_FOCUS = auto()  # it does not mean the order under discussion


class Span(BaseModel, frozen=True):
    role: Role
    text: str  # as typed, except that a code is spelled as the shop spells it
    corrects: bool = False  # it puts an earlier span right, and does not add to it
    chance: float = Field(1, exclude=True)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Span) and (self.role, self.text) == (other.role, other.text)


class Act(BaseModel):
    """One thing that the customer does. A request stays an act, and gathers spans, until it is carried out."""

    name: str  # one of those below, or a shop's own tool's
    kind: str = ""  # such as a policy's topic
    words: str = ""  # as typed
    spans: list[Span] = []
    spared: list[Span] = []  # what must be left alone
    args: Json = {}  # those that no span stands for: a chat model's, or answers for a shop's own tool
    notes: set[Note] = set()
    order: str = ""  # the code of the order that it has been found to mean
    chance: float = 1
    call_id: str = Field("", exclude=True)  # a remote model's id for the call that proposed it

    def texts(self, *roles: Role) -> list[str]:
        return [span.text for span in self.spans if span.role in roles]

    def has(self, *roles: Role) -> bool:
        return any(span.role in roles for span in self.spans)

    def but(self, **fields: object) -> "Act":
        return self.model_copy(update=fields)

    def noting(self, *notes: Note) -> "Act":
        return self.but(notes=self.notes | {*notes})

    def replacing(self, roles: Collection[Role], *spans: Span) -> "Act":
        return self.but(spans=[*(span for span in self.spans if span.role not in roles), *spans])


LOOKUP, STAFF, POLICIES = "tradonhang", "contact_staff", "search_policies"
ITEMS, RETURNS = "change_items", "request_return"

# The kind of request that each of these acts opens for staff.
REQUEST_KINDS = {
    "person": "person",
    **dict.fromkeys(("hurry", "schedule", "redeliver", "missing"), "delivery"),
    **dict.fromkeys(("paid", "overcharged", "refund", "invoice"), "payment"),
    **dict.fromkeys(("angry", "hurt", "short"), "complaint"),
}
# The tool that serves each act. A tool's first act is what its button means.
TOOLS = {
    **dict.fromkeys(("track", "late", "due", "progress"), LOOKUP),
    "list": "list_orders",
    "cancel": "cancel_order",
    "address": "change_address",
    "recipient": "change_recipient",
    **dict.fromkeys(("swap", "add"), ITEMS),
    **dict.fromkeys(("return", "fault"), RETURNS),
    "withdraw": "withdraw_request",
    **dict.fromkeys(REQUEST_KINDS, STAFF),
    "fee": "shipping_fee",
    "policy": POLICIES,
}
# What each kind of "leave it as it is" takes back.
KEPT = {"order": {"cancel"}, "address": {"address"}, "goods": {"return", "fault", "cancel"}}
SENDING_BACK = {"return", "fault", "swap"}
ON_GOODS = {"cancel", "swap", "add"}
HOLDING_BACK = ("keep", "never_mind", "no")
SUPPLYING = ("inform", "correct")
SMALL_TALK = ("greeting", "thanks", "goodbye", "ack", "bot")
OUT_OF_SCOPE = ("other", "product", "buy")
SMALLTALK, OTHER, UNSURE = "smalltalk", "other", "unsure"  # the intents that are no tool
ACTS = {tool: act for act, tool in reversed(TOOLS.items())} | {SMALLTALK: "ack", OTHER: "other", UNSURE: "unclear"}
OWN = "tool:"  # before the name of a shop's own tool, which may well be "invoice" or "schedule" too


def is_own(act: str) -> bool:
    return act.startswith(OWN)


def tool_of(act: str) -> str:
    """For an act that no tool serves, a name that none can have."""
    return act.removeprefix(OWN) if is_own(act) else TOOLS.get(act, f"({act})")


def act_of(intent: str) -> str:
    return ACTS.get(intent, OWN + intent)


def intent_of(act: str, tools: Collection[str]) -> str:
    if tool_of(act) in tools:
        return tool_of(act)
    return OTHER if act in OUT_OF_SCOPE else SMALLTALK if act in SMALL_TALK else UNSURE
