"""How tools hand work to staff, and take it back."""

from dataclasses import dataclass
from functools import cached_property

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from orders.models import Order
from supportbot.chat import events
from supportbot.chat.models import Card, Conversation, StaffRequest
from supportbot.tools.context import Request

LATEST = 50
MAX_SUMMARY = 4000  # characters; the conversation has the rest


@dataclass
class ConversationDesk:
    conversation: Conversation | None = None  # None for a dry run, which opens nothing
    card: Card | None = None  # the one being applied

    def mine(self) -> QuerySet[StaffRequest]:
        """Only this customer's own: what a stranger asked for must neither show nor stand in the way."""
        customer = self.conversation.customer_id if self.conversation else 0
        return StaffRequest.objects.filter(conversation__customer=customer).order_by("-pk")

    @cached_property
    def requests(self) -> list[StaffRequest]:
        return list(self.mine().select_related("order", "card")[:LATEST])

    def ask(
        self, tool: str, order: Order | None = None, *, kind: str = "person", words: str = "", unverified: bool = False
    ) -> bool:
        if self.conversation is None:
            return True
        vars(self).pop("requests", None)
        fields = {"tool": tool, "kind": kind, "order": order, "unverified": unverified}
        if self.card and not words:  # the change on the card is what staff are asked for
            summary = "\n".join([self.card.title, *(f"{label}: {value}" for label, value in self.card.details)])
            fields["kind"] = "change" if kind == "person" else kind
            self.conversation.requests.create(**fields, card=self.card, summary=summary)
            return True
        with transaction.atomic():
            events.lock(self.conversation.pk)
            if (request := self.same(kind, order)) is None:
                self.conversation.requests.create(**fields, summary=words[:MAX_SUMMARY])
                return True
            lines = dict.fromkeys(filter(None, [*request.summary.split("\n"), *words.split("\n")]))
            request.summary = "\n".join(lines)[:MAX_SUMMARY]
            if order and not request.order:
                request.order, request.unverified = order, unverified
            if request.assignee_id is None:  # so that staff answer where the customer now is
                request.conversation = self.conversation
            request.save(update_fields=["summary", "order", "unverified", "conversation"])
            return False

    def same(self, kind: str, order: Order | None) -> StaffRequest | None:
        """One that names no order is about whichever the customer names next. One wish for a person covers them all."""
        waiting = list(
            self.mine().filter(state=StaffRequest.State.OPEN, kind=kind, card=None).select_for_update(of=["self"])
        )
        alike = [each for each in waiting if each.order == order] or [
            each for each in waiting if kind == "person" or None in (order, each.order)
        ]
        return next(iter(alike), None)

    def withdraw(self, request: Request) -> bool:
        assert isinstance(request, StaffRequest)
        still_open = self.mine().filter(pk=request.pk, state=StaffRequest.State.OPEN)
        if not still_open.update(state=StaffRequest.State.WITHDRAWN, settled_at=timezone.now()):
            return False
        if request.card:
            Card.objects.filter(pk=request.card.pk).update(state=Card.State.WITHDRAWN)
            if self.conversation and request.card.conversation_id == self.conversation.pk:
                events.notify(self.conversation, "card", id=str(request.card_id), state=Card.State.WITHDRAWN)
        return True
