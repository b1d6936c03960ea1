"""The only code that applies a change: for the customer's button, or for staff's approval. It needs no model."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone, translation

from orders.changes import Authority, Effect
from orders.models import Order
from supportbot.agent.records import Call, Step
from supportbot.agent.state import State
from supportbot.agent.tool import Json, Outcome
from supportbot.chat import events, intake, replies
from supportbot.chat.models import Card, Conversation, Message, ToolCall
from supportbot.chat.runner import attempt, order_key
from supportbot.chat.staff_requests import ConversationDesk
from supportbot.tools.base import Change
from supportbot.tools.context import Context
from supportbot.tools.registry import shop_tools

LIFETIME = timedelta(minutes=15)


def issue(conversation: Conversation, step: Step, lang: str) -> Card:
    tool = shop_tools()[step.call.tool]
    return conversation.cards.create(
        tool=tool.name,
        args=step.call.args,
        lang=lang,
        title=tool.title,
        details=replies.card_details(tool, step),
        basis=step.result.get("basis"),
        expires_at=timezone.now() + LIFETIME,
    )


def close(conversation: Conversation, card: Card, state: str) -> None:
    card.state = state
    card.save(update_fields=["state"])
    events.notify(conversation, "card", id=str(card.pk), state=state)


def withdraw_open(conversation: Conversation) -> None:
    for card in conversation.cards.filter(state=Card.State.OPEN):
        close(conversation, card, Card.State.WITHDRAWN if card.true_state == card.state else card.true_state)


@transaction.atomic
def press(card: Card, *, confirmed: bool) -> bool:
    """False where the card was no longer open. Either way, `card` then holds its true state."""
    conversation = events.lock(card.conversation_id)
    card.refresh_from_db()
    if card.true_state != Card.State.OPEN:
        return False
    if confirmed:
        apply(conversation, card)
    else:
        conclude(conversation, card, refusal(card, "declined"), ToolCall.Planner.BUTTON, Card.State.DECLINED)
    intake.resume(conversation)
    return True


def apply(conversation: Conversation, card: Card, staff: User | None = None, order: Order | None = None) -> ToolCall:
    """Check owner and state again, make the change and log it, in a locked conversation.

    With `staff`, it is their approval of a request about `order`.
    """
    authority = Authority(reference=str(card.pk), by_staff=staff is not None)
    context = Context(
        conversation.customer, ConversationDesk(conversation, card), authority=authority, basis=card.basis
    )
    context.approved_order = order if staff else None
    tool = shop_tools().get(card.tool)
    if not isinstance(tool, Change):  # removed from the settings since the card was issued
        row = refusal(card, "failed")
    else:
        with replies.as_seen_by(card.lang or conversation.lang, context.shop):
            # Its own savepoint, so that a tool which fails midway leaves nothing behind.
            row = attempt(tool, transaction.atomic(tool.apply), card.args, context)
    row.staff = staff
    conclude(conversation, card, row, ToolCall.Planner.STAFF if staff else ToolCall.Planner.BUTTON)
    return row


def refusal(card: Card, reason: str, staff: User | None = None) -> ToolCall:
    """An unsaved row of the log, for a card whose change was not made."""
    return ended(card, Outcome.REFUSED, {"reason": reason}, staff=staff)


def ended(card: Card, outcome: Outcome, result: Json, **fields: Any) -> ToolCall:
    key = order_key(shop_tools().get(card.tool), card.args)
    return ToolCall(
        tool=card.tool, args=card.args, order_key=key, outcome=outcome, result=result, duration_ms=0, **fields
    )


def conclude(conversation: Conversation, card: Card, row: ToolCall, planner: str, state: str | None = None) -> None:
    """Log how a card ended, and tell the customer."""
    row.conversation, row.customer_id, row.planner = conversation, conversation.customer_id, planner
    row.save()
    is_done = row.result.get("effect") not in (Effect.ASKED_STORE, Effect.NEEDS_STAFF)
    if state is None:
        state = (
            Card.State.REFUSED
            if row.outcome != Outcome.OK
            else Card.State.CONFIRMED
            if is_done
            else Card.State.REQUESTED
        )
    was_open = card.state == Card.State.OPEN
    close(conversation, card, state)
    step = Step(Call(tool=card.tool, args=card.args), Outcome(row.outcome), row.result)
    lang = card.lang or conversation.lang
    with translation.override(lang):
        reply = replies.after_card(step, card, shop_tools())
    # The buttons that count are those under the latest message.
    memory = State.model_validate(conversation.memory).offering(reply.choices)
    memory = memory.after_press(is_confirmed=row.outcome == Outcome.OK) if was_open else memory
    conversation.memory = memory.model_dump(mode="json")
    fields = {"text": reply.text, "lang": lang, "intent": card.tool, "extra": reply.extra}
    events.append(conversation, Message.Role.BOT, ("memory",), **fields)


def expire_overdue() -> None:
    for card in Card.objects.filter(state=Card.State.OPEN, expires_at__lte=timezone.now()):
        with transaction.atomic():
            conversation = events.lock(card.conversation_id)
            if Card.objects.filter(pk=card.pk, state=Card.State.OPEN).exists():
                close(conversation, card, Card.State.EXPIRED)
