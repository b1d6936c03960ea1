"""Accepting work for the bot. Once a message is stored it will be answered, even if the broker never hears of it."""

from uuid import UUID

from django.db import transaction
from django.utils import timezone

from supportbot.celery import app
from supportbot.chat import bus, events, limits
from supportbot.chat.models import Conversation, Message
from supportbot.config import config


def accept(conversation: Conversation, text: str, client_id: str | None) -> Message:
    """Store a customer's message in a locked conversation, once however often it is sent."""
    if client_id and (sent := conversation.messages.filter(client_id=client_id).first()):
        return sent
    limits.spend(f"messages:{conversation.customer_id}", config.messages_per_minute, 60)
    return append_work(conversation, Message.Role.CUSTOMER, text=text, client_id=client_id or None)


def resume(conversation: Conversation) -> None:
    """Have the bot go on, in a locked conversation, with what waited for a button or for proof."""
    memory = conversation.memory
    if memory.get("queued"):
        append_work(conversation, Message.Role.CUE)


def append_work(conversation: Conversation, role: str, text: str = "", client_id: str | None = None) -> Message:
    is_for_bot = conversation.staff_id is None
    if is_for_bot:
        transaction.on_commit(lambda: enqueue(conversation.pk))
    waiting_since = timezone.now() if is_for_bot else None
    return events.append(conversation, role, text=text, client_id=client_id, waiting_since=waiting_since)


def enqueue(conversation_id: UUID, after: float | None = None) -> None:
    with bus.if_up():
        app.send_task(
            "supportbot.chat.tasks.answer", [str(conversation_id)], queue="turns", countdown=after, ignore_result=True
        )
