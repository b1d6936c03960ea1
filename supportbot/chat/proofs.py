"""A proof becomes a grant, which the one ownership check reads."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from orders.access import Access
from orders.codes import Codes, code_key
from orders.contacts import clean_email, clean_phone
from orders.models import Order, Proof
from supportbot.agent.text import PHONE
from supportbot.chat import events, limits
from supportbot.chat.models import Conversation, Message

LIFETIME = timedelta(days=1)
HOUR = 3600
EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w.-]+\w")
MAX_CODES = 3  # in one message
RECENT_MESSAGES = 6  # a code and its phone may come in different ones


def orders_matching(code: str, contact: str, address: str) -> list[Order]:
    """Attempts are counted alike whether or not the order exists, so a refusal tells nothing either."""
    key, email, phone = whole_key(code), clean_email(contact), clean_phone(contact.strip())
    limits.spend(f"proofs from:{address}", 30, HOUR)
    if not (email or phone):
        return []
    limits.spend(f"proofs with:{email or phone}", 10, HOUR)
    limits.spend(f"proofs for:{key}", 10, HOUR)
    return list(Order.objects.filter(key=key, **({"email": email} if email else {"phone": phone})))


def whole_key(code: str) -> str:
    """As in the chat, 1001 stands for DH1001."""
    key = code_key(code)
    mentions = Codes.of_shop().find(f"order code {key}") if key.isdecimal() else []
    return code_key(mentions[0].code) if mentions else key


def grant(conversation: Conversation, orders: Sequence[Order], proof: Proof, until: datetime | None = None) -> None:
    """Orders that share a code, in a locked conversation."""
    customer, first = conversation.customer, orders[0]
    for order in orders:
        customer.grants.create(order=order, proof=proof, expires_at=until or timezone.now() + LIFETIME)
    held = Access(customer).proof(first)
    can_email = held < Proof.OWNER and settings.MAIL_IS_SET_UP and bool(first.email)
    events.notify(conversation, "proof", code=first.code, level=held.name.lower(), can_email=can_email)


def take_typed(conversation: Conversation, message: Message, address: str) -> None:
    """A code and its phone or email, typed in the chat, count as they would in the form, and against its limits."""
    if not re.search(r"[\d@]", message.text):
        return
    said = conversation.messages.filter(role=Message.Role.CUSTOMER, number__lte=message.number).order_by("-number")
    texts, codes = list(said.values_list("text", flat=True)[:RECENT_MESSAGES]), Codes.of_shop()
    # The latest of each. One of them must be in this message, or they were tried when it came.
    typed_codes, contacts = [codes.find(text) for text in texts], [PHONE.findall(t) + EMAIL.findall(t) for t in texts]
    if not (any(typed_codes) and any(contacts) and (typed_codes[0] or contacts[0])):
        return
    access = Access(conversation.customer)
    wanted = [each.code for each in next(filter(None, typed_codes)) if not access.find(each.code).exists()]
    with suppress(limits.TooOften):
        for code in list(dict.fromkeys(wanted))[:MAX_CODES]:
            for typed in next(filter(None, contacts))[:2]:  # the other may be the number to change to
                if orders := orders_matching(code, typed, address):
                    grant(conversation, orders, Proof.PARCEL)
                    break
