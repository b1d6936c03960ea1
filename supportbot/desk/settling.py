"""Approve, reject or close a request. A change goes through the same code as the customer's own button."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from supportbot.chat import cards
from supportbot.chat.models import Card, Conversation, StaffRequest, ToolCall
from supportbot.desk import takeover
from supportbot.desk.errors import Refused


def approve(request: StaffRequest, staff: User, *, verified: bool = False) -> None:
    """Where the rules no longer allow the change, the request ends closed instead, and the customer is told why."""
    with settling(request, staff) as conversation:
        if request.unverified and not verified:
            raise Refused(_("First make sure that this is the buyer, then tick the box."))
        row = cards.apply(conversation, card_of(request), staff, request.order)
        request.state = StaffRequest.State.APPROVED if row.outcome == ToolCall.Outcome.OK else StaffRequest.State.CLOSED


def reject(request: StaffRequest, staff: User, reason: str = "") -> None:
    with settling(request, staff) as conversation:
        card = card_of(request)
        cards.conclude(conversation, card, cards.refusal(card, "rejected", staff), ToolCall.Planner.STAFF)
        if reason.strip():
            takeover.say(conversation, staff, reason)
        request.state = StaffRequest.State.REJECTED


def close(request: StaffRequest, staff: User) -> None:
    with settling(request, staff):
        if request.card:
            raise Refused(_("The customer is waiting for an answer: approve or reject this request."))
        request.state = StaffRequest.State.CLOSED


@contextmanager
def settling(request: StaffRequest, staff: User) -> Iterator[Conversation]:
    """Once only, whoever else is pressing a button."""
    with transaction.atomic():
        conversation = takeover.lock_for(staff, request.conversation_id)
        # The customer may withdraw it from another conversation.
        request.refresh_from_db(from_queryset=StaffRequest.objects.select_for_update())
        if request.state != StaffRequest.State.OPEN:
            raise Refused(_("This request is already settled."))
        yield conversation
        request.assignee, request.settled_at = staff, timezone.now()
        request.answered_at = request.answered_at or request.settled_at
        request.save(update_fields=["state", "assignee", "settled_at", "answered_at"])


def card_of(request: StaffRequest) -> Card:
    if request.card is None:
        raise Refused(_("This request has no change to approve or reject."))
    return request.card
