"""Becoming a guest, and proving that an order is one's own."""

from typing import Annotated
from uuid import UUID

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import transaction
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from ninja import Field, Router, Schema
from ninja.errors import HttpError

from orders.access import Access
from orders.models import Order, Proof
from supportbot.agent.tool import Json
from supportbot.chat import events, identity, limits
from supportbot.chat.api import CustomerRequest
from supportbot.chat.proofs import HOUR, orders_matching
from supportbot.widget import proofs, tasks, tickets

Typed = Annotated[str, Field(max_length=254)]

router = Router()


class AboutOrder(Schema):
    code: Typed


class WithContact(AboutOrder):
    contact: Typed


class WithPasscode(AboutOrder):
    passcode: Typed


@router.post("/guests", auth=None)
def arrive(request: HttpRequest) -> Json:
    session = SessionStore()
    identity.admit_guest(request, session)
    session.create()
    return {"token": session.session_key}


@router.post("/guests/leave", auth=identity.Bearer())
def leave(request: CustomerRequest) -> Json:
    SessionStore().delete(request.headers["Authorization"].partition(" ")[2])
    return {}


@router.post("/conversations/{uuid:conversation_id}/proofs/contact")
def prove_by_contact(request: CustomerRequest, conversation_id: UUID, form: WithContact) -> Json:
    get_object_or_404(request.auth.conversations, pk=conversation_id)
    if not (orders := orders_matching(form.code, form.contact, limits.address_of(request))):
        raise HttpError(422, _("No order has this code with this phone or email. Please check both."))
    proofs.accept(conversation_id, orders, Proof.PARCEL)
    return {}


@router.post("/conversations/{uuid:conversation_id}/proofs/email")
def email_passcode(request: CustomerRequest, conversation_id: UUID, form: AboutOrder) -> Json:
    conversation = get_object_or_404(request.auth.conversations, pk=conversation_id)
    order = found_order(request, form.code)
    if not (settings.MAIL_IS_SET_UP and order.email):
        raise HttpError(422, _("We can't email a code for this order. Our staff can help."))
    limits.spend(f"passcodes for:{order.pk}", 5, 24 * HOUR)
    tasks.limit_mail(request, order.email)
    if not tasks.queue(tasks.mail_passcode, request.auth.pk, order.pk, conversation.lang):
        raise HttpError(503, _("The shop can't be reached. Please try again."))
    with transaction.atomic():
        events.notify(events.lock(conversation_id), "passcode", code=order.code)
    return {}


@router.post("/conversations/{uuid:conversation_id}/proofs/passcode")
def prove_by_passcode(request: CustomerRequest, conversation_id: UUID, form: WithPasscode) -> Json:
    get_object_or_404(request.auth.conversations, pk=conversation_id)
    order = found_order(request, form.code)
    if not tickets.redeem_passcode(request.auth, order, "".join(form.passcode.split())):
        raise HttpError(422, _("That code is wrong or has expired. Check it, or ask for a new one."))
    proofs.accept(conversation_id, [order], Proof.OWNER)
    return {}


def found_order(request: CustomerRequest, code: str) -> Order:
    if (order := Access(request.auth).find(code).first()) is None:
        raise HttpError(422, _("Please find the order first, with its code and its phone or email."))
    return order
