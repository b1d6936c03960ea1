"""A proof given in a form or by a link, and what the bot does next. None is stored, logged or shown to a planner."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from orders.models import Order, Proof
from supportbot.agent.state import State
from supportbot.chat import events, intake
from supportbot.chat.proofs import grant


@transaction.atomic
def accept(conversation_id: UUID, orders: Sequence[Order], proof: Proof, until: datetime | None = None) -> None:
    """Grant orders that share a code, and have the bot carry on."""
    conversation = events.lock(conversation_id)
    grant(conversation, orders, proof, until)
    state = State.model_validate(conversation.memory)
    has_card = any(orders[0].code in card.args.values() for card in conversation.pressable_cards())
    if has_card or state.asked not in ("", "order", "phone"):
        return  # the bot is waiting for the customer
    conversation.memory = state.after_proof(orders[0].code, timezone.now()).model_dump(mode="json")
    conversation.save(update_fields=["memory"])
    intake.resume(conversation)
