"""All that the chats hold about one customer, as one JSON document that streams."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from orders.models import Customer
from supportbot.chat.exports import as_json
from supportbot.chat.models import Card, Conversation, Lesson, Message, StaffRequest, ToolCall


def holdings(customer: Customer) -> dict[str, QuerySet[Any, Any]]:
    def of_chats(model: Any, order: str, *fields: str) -> QuerySet[Any, Any]:
        return model.objects.filter(conversation__customer=customer).order_by(order).values("conversation", *fields)

    # Not a call's note: it would tell them which codes are other people's.
    calls = ToolCall.objects.filter(customer=customer).order_by("pk")
    return {
        "conversations": Conversation.objects.filter(customer=customer).values("id", "created_at", "lang", "memory"),
        "messages": of_chats(Message, "pk", "created_at", "role", "text", "intent", "rating", "extra"),
        "cards": of_chats(Card, "expires_at", "tool", "args", "details", "state"),
        "requests": of_chats(StaffRequest, "pk", "created_at", "tool", "kind", "summary", "order__code", "state"),
        "calls": calls.values("conversation", "created_at", "tool", "args", "result", "outcome"),
        "taught_phrases": Lesson.objects.filter(customer=customer).values("created_at", "text", "intent"),
    }


def export(customer: Customer) -> Iterator[str]:
    yield '{"customer": ' + as_json({field: getattr(customer, field) for field in ("name", "email", "phone")})
    for name, rows in holdings(customer).items():
        yield f',\n"{name}": ['
        for index, row in enumerate(rows.iterator()):
            yield (",\n" if index else "\n") + as_json(row)
        yield "\n]"
    yield "}\n"
