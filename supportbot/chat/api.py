"""The API behind the chat page. Whatever belongs to another customer is a 404."""

from typing import Annotated, Any, Literal
from uuid import UUID

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from ninja import Field, NinjaAPI, Schema, Status
from ninja.errors import HttpError

from orders.access import Access
from orders.models import Customer, Order, Proof
from supportbot.agent.tool import Json
from supportbot.chat import bus, cards, events, intake, limits, proofs
from supportbot.chat.identity import AUTHENTICATORS
from supportbot.chat.models import Card, Conversation, Message, StaffRequest
from supportbot.config import config

MAX_ORDERS = 200
CHATS_PER_ADDRESS = 3  # guests behind one address may together write as fast as this many customers

api = NinjaAPI(title="supportbot chat", urls_namespace="chat-api", auth=AUTHENTICATORS)


class CustomerRequest(HttpRequest):
    auth: Customer


class Said(Schema):
    text: str
    client_id: Annotated[str | None, Field(max_length=100, pattern=r"^[^\x00]*$")] = None


class Rating(Schema):
    rating: Literal[1, -1] | None


@api.exception_handler(limits.TooOften)
def too_often(request: HttpRequest, error: Any) -> HttpResponse:
    response = api.create_response(request, {"detail": str(error)}, status=429)
    response["Retry-After"] = error.seconds
    return response


@api.exception_handler(OperationalError)
@api.exception_handler(InterfaceError)
def database_away(request: HttpRequest, error: object) -> HttpResponse:
    return api.create_response(request, {"detail": _("The shop can't be reached. Please try again.")}, status=503)


def limit_guests(request: CustomerRequest) -> None:
    """Anyone can become a new guest, so a limit for each customer is not enough."""
    if request.auth.is_guest:
        limits.spend(f"guests write:{limits.address_of(request)}", CHATS_PER_ADDRESS * config.messages_per_minute, 60)


@api.post("/conversations")
def start_conversation(request: CustomerRequest) -> Json:
    limit_guests(request)
    limits.spend(f"conversations:{request.auth.pk}", config.messages_per_minute, 60)
    return {"id": Conversation.objects.create(customer=request.auth, lang=get_language() or config.language).pk}


@api.get("/conversations/latest")
def latest_conversation(request: CustomerRequest) -> Json:
    return {"id": request.auth.conversations.order_by("-active_at").values_list("pk", flat=True).first()}


@api.post("/conversations/{uuid:conversation_id}/messages")
def say(request: CustomerRequest, conversation_id: UUID, said: Said) -> Json:
    text = said.text.replace("\0", "").encode(errors="replace").decode().strip()
    if not text:
        raise HttpError(422, _("The message is empty."))
    if len(text) > config.max_message_length:
        limit = {"limit": config.max_message_length}
        raise HttpError(422, _("The message is too long. Please keep it within %(limit)s characters.") % limit)
    limit_guests(request)
    with transaction.atomic():
        conversation = get_object_or_404(request.auth.conversations.select_for_update(), pk=conversation_id)
        message = intake.accept(conversation, text, said.client_id)
        if request.auth.is_guest and conversation.staff_id is None:
            proofs.take_typed(conversation, message, limits.address_of(request))
        return {"id": message.pk}


@api.post("/conversations/{uuid:conversation_id}/typing")
def typing(request: CustomerRequest, conversation_id: UUID) -> Json:
    """The customer is still writing, so an unfinished request waits a little longer for its rest."""
    bus.note_typing(get_object_or_404(request.auth.conversations, pk=conversation_id).pk)
    return {}


@api.get("/conversations/{uuid:conversation_id}/events")
def listen(request: CustomerRequest, conversation_id: UUID) -> HttpResponse:
    """The events so far. `streams` then holds the response open, and asks here again whenever it is in doubt."""
    conversation = get_object_or_404(request.auth.conversations, pk=conversation_id)
    seen = request.headers.get("Last-Event-ID", "")
    frames = events.frames_after(conversation, int(seen) if seen.isdecimal() and len(seen) < 10 else 0)
    headers = {
        "Cache-Control": "no-store",
        "X-Accel-Buffering": "no",
        "X-Stream": f"{request.auth.pk} {conversation.last_number}",
    }
    return HttpResponse(frames, content_type="text/event-stream", headers=headers)


@api.post("/actions/{uuid:card_id}/{button}", response={200: Json, 409: Json})
def press(request: CustomerRequest, card_id: UUID, button: Literal["confirm", "decline"]) -> Status[Json]:
    card = get_object_or_404(Card, pk=card_id, conversation__customer=request.auth)
    was_open = cards.press(card, confirmed=button == "confirm")
    return Status(200 if was_open else 409, {"state": card.true_state})


@api.post("/messages/{int:message_id}/rating")
def rate(request: CustomerRequest, message_id: int, body: Rating) -> Json:
    message = get_object_or_404(Message, pk=message_id, role=Message.Role.BOT, conversation__customer=request.auth)
    message.rating = body.rating
    message.save(update_fields=["rating"])
    return {"rating": message.rating}


@api.get("/orders")
def list_orders(request: CustomerRequest) -> list[Json]:
    return [
        order_as_json(order)
        for order in Access(request.auth).orders(Proof.OWNER).prefetch_related("lines")[:MAX_ORDERS]
    ]


def order_as_json(order: Order) -> Json:
    return {
        "code": order.code,
        "status": order.status,
        "address": order.address,
        "recipient": order.delivery_name,
        "phone": order.delivery_phone,
        "lines": [
            {"product": line.product, "variant": line.variant, "quantity": line.quantity} for line in order.lines.all()
        ],
    }


@api.get("/requests")
def list_requests(request: CustomerRequest) -> list[Json]:
    mine = StaffRequest.objects.filter(conversation__customer=request.auth).order_by("-pk")
    return [dict(row) for row in mine.values("kind", "state", "summary", code=F("order__code"))[:MAX_ORDERS]]
