"""A conversation's numbered events: storing them, and writing them as server-sent events."""

import json
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from supportbot.agent.tool import Json
from supportbot.chat import bus
from supportbot.chat.models import Card, Conversation, Message


def lock(conversation_id: UUID) -> Conversation:
    """Every transaction that writes to a conversation starts here, so none can deadlock another."""
    return Conversation.objects.select_for_update().get(pk=conversation_id)


def append(conversation: Conversation, role: str, saving: tuple[str, ...] = (), **fields: Any) -> Message:
    """Add an event to a locked conversation. `saving` names other fields of the conversation to save with it."""
    conversation.last_number += 1
    conversation.active_at = timezone.now()
    conversation.save(update_fields=["last_number", "active_at", *saving])
    fields.setdefault("lang", conversation.lang)
    message = Message.objects.create(conversation=conversation, number=conversation.last_number, role=role, **fields)
    transaction.on_commit(lambda: bus.wake(conversation=conversation.pk, number=message.number, frame=frame(message)))
    return message


def notify(conversation: Conversation, event: str, **data: object) -> Message:
    return append(conversation, Message.Role.NOTICE, extra={"event": event, **data})


def announce(conversation_id: UUID, activity: str) -> None:
    """Say what the bot is doing."""
    bus.wake(conversation=conversation_id, frame=passing_frame("progress", text=activity))


def passing_frame(event: str, **data: object) -> str:
    """An event that is neither numbered nor stored, since it means nothing later."""
    return f"event: {event}\ndata: {json.dumps(data)}\n\n"


def frames_after(conversation: Conversation, number: int) -> str:
    wanted = conversation.messages.filter(number__gt=number, number__lte=conversation.last_number)
    return "".join(frame(message) for message in wanted.select_related("card", "author").order_by("number"))


def frame(message: Message) -> str:
    match message.role:
        case Message.Role.CUE:
            name, data = "cue", {}
        case Message.Role.NOTICE:
            name, data = message.extra["event"], message.extra
        case _:
            name, data = "message", as_json(message)
    return f"id: {message.number}\nevent: {name}\ndata: {json.dumps(data)}\n\n"


def as_json(message: Message) -> Json:
    return {
        "id": message.pk,
        "role": message.role,
        "author": message.author.first_name if message.author else None,
        "text": message.text,
        "lang": message.lang,
        "at": message.created_at.isoformat(),
        "client_id": message.client_id,
        "in_reply_to": message.in_reply_to_id,
        "answers": [message.in_reply_to_id] if message.in_reply_to_id else [],
        "asks": None,
        "planner": message.planner or None,
        "intent": message.intent or None,
        "rating": message.rating,
        "action": card_as_json(message.card) if message.card else None,
        "calls": [],
        "choices": [],
        **message.extra,
    }


def card_as_json(card: Card) -> Json:
    with translation.override(card.lang or translation.get_language()):
        labels = {state: str(label) for state, label in Card.State.choices}
        labels |= {"open": "", "confirm": _("Confirm"), "decline": _("No, leave it")}
    return {
        "labels": labels,
        "id": str(card.pk),
        "tool": card.tool,
        "args": card.args,
        "title": card.title,
        "details": card.details,
        "state": card.true_state,
        "expires_in": max(0, round((card.expires_at - timezone.now()).total_seconds())),
    }
