"""A tool's only way to the database. It is bound to the asking customer by the server, never by an argument."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

from django.db.models import QuerySet

from orders.access import Access
from orders.changes import Authority
from orders.codes import Codes, code_key
from orders.models import Customer, Order, Policy, Proof, Shop

RECENT_ORDERS = 20


class Request(Protocol):
    """Work for staff."""

    @property
    def kind(self) -> str: ...
    @property
    def tool(self) -> str: ...
    @property
    def state(self) -> str: ...
    @property
    def summary(self) -> str: ...
    @property
    def order(self) -> Order | None: ...
    @property
    def pk(self) -> int: ...
    @property
    def args(self) -> dict[str, object]: ...


class Desk(Protocol):
    @property
    def requests(self) -> Sequence[Request]:
        """This customer's latest, from any conversation, newest first."""

    def ask(
        self, tool: str, order: Order | None = None, *, kind: str = "person", words: str = "", unverified: bool = False
    ) -> bool:
        """Open a request for staff. False where the same one was open already: then `words` are added to it."""

    def withdraw(self, request: Request) -> bool:
        """False where staff have settled it meanwhile."""


@dataclass
class Context:
    customer: Customer
    desk: Desk
    # In the worker, the shop's answer to a question. No change may depend on it: buttons work without any model.
    find_answer: Callable[[str], tuple[str, str] | None] = lambda question: None
    authority: Authority | None = None  # set only while a change is applied
    basis: Any = None  # then also what `run` gave under this name, when the card was made
    shop: Shop = field(default_factory=Shop.current)
    approved_order: Order | None = None  # staff vouch for this one, even if the customer's proof has since expired

    @property
    def by_staff(self) -> bool:
        return self.authority is not None and self.authority.by_staff

    @cached_property
    def access(self) -> Access:
        return Access(self.customer)

    @cached_property
    def codes(self) -> Codes:
        return Codes.of_shop()

    @cached_property
    def recent_orders(self) -> list[Order]:
        return list(with_details(self.access.orders())[:RECENT_ORDERS])

    @cached_property
    def policies(self) -> list[Policy]:
        return list(Policy.objects.all())

    def find_orders(self, code: str) -> list[Order]:
        """The customer's orders with this code. While a change is applied they are fresh, and locked."""
        if self.authority:
            orders = Order.objects.filter(pk=self.approved_order.pk) if self.approved_order else self.access.find(code)
            return list(with_details(orders).select_for_update(of=["self"]))
        if len(self.recent_orders) < RECENT_ORDERS:  # that is all of them
            return [order for order in self.recent_orders if order.key == code_key(code)]
        return list(with_details(self.access.find(code)))

    def owns(self, order: Order) -> bool:
        if order == self.approved_order:  # it may be outside their access by now
            return self.access.orders(Proof.OWNER).filter(pk=order.pk).exists()
        return self.access.proof(order) == Proof.OWNER


def with_details(orders: QuerySet[Order]) -> QuerySet[Order]:
    return orders.select_related("carrier").prefetch_related("lines")
