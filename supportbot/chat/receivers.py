"""What chat does when a store answers, or someone signs out."""

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Q
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import translation

from orders.changes import Effect, store_answered
from orders.models import Customer, Order
from supportbot.agent.tool import Outcome
from supportbot.chat import bus, cards, events, identity
from supportbot.chat.models import Card, ToolCall
from supportbot.chat.staff_requests import ConversationDesk
from supportbot.tools.context import Context
from supportbot.tools.order_tool import OrderChange
from supportbot.tools.registry import shop_tools


@receiver(store_answered)
def tell_customer(reference: str, order: Order, agreed: bool, **_: object) -> None:
    card = Card.objects.filter(pk=reference).first()
    if card is None:  # the chat was erased meanwhile
        return
    conversation, tool = events.lock(card.conversation_id), shop_tools().get(card.tool)
    result = {"effect": Effect.DONE, "order": {"code": order.code, "status": order.status}, **card.args}
    if agreed and isinstance(tool, OrderChange):
        with translation.override(card.lang or conversation.lang):
            result |= tool.follow_up(order, Context(conversation.customer, ConversationDesk(conversation)))
    row = cards.ended(card, Outcome.OK, result) if agreed else cards.refusal(card, "rejected")
    cards.conclude(conversation, card, row, ToolCall.Planner.STORE)


@receiver(post_delete, sender=Session)
def end_streams(instance: Session, **_: object) -> None:
    session = instance.get_decoded()
    theirs = Q(user=session.get(SESSION_KEY, 0)) | Q(pk=session.get(identity.CUSTOMER_KEY, 0))
    for customer in Customer.objects.filter(theirs):
        transaction.on_commit(lambda pk=customer.pk: bus.wake(customer=pk))  # type: ignore[misc]
