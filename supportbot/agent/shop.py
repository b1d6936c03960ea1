"""The little that planning may know of the shop, and of the asking customer's own orders and requests."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Protocol

from supportbot.agent.tool import Fit


@dataclass(frozen=True)
class LineBrief:
    product: str
    variant: str
    quantity: int

    @property
    def name(self) -> str:
        return f"{self.product} ({self.variant})" if self.variant else self.product


@dataclass(frozen=True)
class OrderBrief:
    code: str
    status: str
    ages: tuple[int, ...]  # days since it was placed and, if known, since it arrived
    is_open: bool
    is_held_up: bool  # overdue, or its delivery failed
    has_one_line: bool
    payment: str
    phone: str  # only ever compared. For a guest it is the buyer's, which they type as proof
    # These are empty for someone who has proved only what is printed on the parcel.
    lines: tuple[LineBrief, ...] = ()
    address: str = ""
    recipient: str = ""


@dataclass(frozen=True)
class RequestBrief:
    id: int
    kind: str
    code: str | None
    tool: str
    is_open: bool
    products: tuple[str, ...]  # those that it names


@dataclass(frozen=True)
class PolicyText:
    topic: str
    answers: tuple[str, ...]  # in Vietnamese, and in English
    questions: tuple[str, ...] = ()
    subject: str = ""  # the one common topic that it answers, if it was made from the shop's details


class Mention(Protocol):
    @property
    def code(self) -> str: ...
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class ShopView(Protocol):
    @property
    def today(self) -> date: ...

    @property
    def is_guest(self) -> bool: ...

    @property
    def orders(self) -> Sequence[OrderBrief]:
        """The recent ones, newest first."""

    @property
    def older_orders(self) -> Sequence[OrderBrief]: ...

    @property
    def requests(self) -> Sequence[RequestBrief]:
        """Newest first."""

    @property
    def policies(self) -> Sequence[PolicyText]: ...

    def order(self, code: str) -> OrderBrief | None: ...

    def mentions(self, text: str) -> Sequence[Mention]: ...

    def fit(self, tool: str, code: str) -> Fit: ...

    def variants(self, product: str) -> dict[str, bool]:
        """Whether each is in stock. Empty where the catalogue does not list the product."""

    def products(self, name: str) -> Sequence[str]:
        """Those in the catalogue that may go by this name."""
