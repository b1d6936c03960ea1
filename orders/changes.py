"""When an order may change, and changing it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from django.dispatch import Signal
from django.utils import timezone

from orders import items
from orders.models import Kind, Order, Payment, Shop, Source, Status, WriteBack
from orders.queue import wake

NOT_YET_SENT = (Status.PENDING, Status.CONFIRMED)

# Sent inside the transaction that stores the answer, with `reference`, `order` and `agreed`.
# `agreed` is false whenever the store has not confirmed the change: it refused, or never answered.
store_answered = Signal()


class Obstacle(StrEnum):
    STATUS = "status"
    TOO_LATE = "too_late"
    WAITING = "waiting"  # an earlier change is still with the store


class Effect(StrEnum):
    DONE = "done"
    ASKED_STORE = "asked_store"  # `store_answered` follows
    NEEDS_STAFF = "needs_staff"  # nothing changed: changing our copy would not stop the parcel


@dataclass(frozen=True)
class Authority:
    """On whose word a change is made."""

    reference: str  # the caller's own id for it, handed back by `store_answered`
    by_staff: bool = False


def obstacle_to_change(order: Order) -> Obstacle | None:
    if order.status not in NOT_YET_SENT:
        return Obstacle.STATUS
    if order.source_id and order.write_backs.filter(state=WriteBack.State.WAITING).exists():
        return Obstacle.WAITING
    return None


def obstacle_to_return(order: Order, shop: Shop) -> Obstacle | None:
    if order.status != Status.DELIVERED:
        return Obstacle.STATUS
    # Where the day of delivery is not known, staff judge the request.
    if order.delivered_at and (timezone.localdate() - timezone.localdate(order.delivered_at)).days > shop.return_days:
        return Obstacle.TOO_LATE
    return None


def cancel(order: Order, authority: Authority) -> Effect:
    """The caller holds the order's row lock, and has found no obstacle."""
    return _change(order, authority, WriteBack.Action.CANCEL)


def readdress(order: Order, address: str, authority: Authority) -> Effect:
    """The caller holds the order's row lock, and has found no obstacle."""
    return _change(order, authority, WriteBack.Action.READDRESS, address)


def change_recipient(order: Order, name: str, phone: str, authority: Authority) -> Effect:
    """An empty one stays as it is. No store takes this change from us, so on their orders staff make it."""
    if order.source_id and not authority.by_staff:
        return Effect.NEEDS_STAFF
    order.recipient, order.recipient_phone = name or order.recipient, phone or order.recipient_phone
    order.save()
    return Effect.DONE


def change_items(order: Order, remove: Sequence[items.Item], add: Sequence[items.Item], authority: Authority) -> Effect:
    """The caller holds the order's row lock. Raises `items.Unavailable`."""
    if items_need_staff(order, remove, add) and not authority.by_staff:
        return Effect.NEEDS_STAFF
    items.replace(order, remove, add)
    return Effect.DONE


def items_need_staff(order: Order, remove: Sequence[items.Item], add: Sequence[items.Item]) -> bool:
    """Also where money may have to move, or a price is not known."""
    difference = items.price_difference(order, remove, add)
    is_unlisted = any(items.variant_of(item) is None for item in add)
    return bool(order.source_id or is_unlisted or difference is None or (difference and order.payment != Payment.COD))


def may_have_left(source: Source, status: str | None) -> bool:
    """WooCommerce has no word for "shipped": a cash-on-delivery order may stay `processing` on the road."""
    return source.kind == Kind.WOOCOMMERCE and status == Status.CONFIRMED and not source.processing_is_unshipped


def is_out_of_reach(order: Order) -> bool:
    """Only staff can stop or redirect its parcel."""
    source = order.source
    return source is not None and (not source.is_connected or may_have_left(source, order.status))


def _change(order: Order, authority: Authority, action: WriteBack.Action, address: str = "") -> Effect:
    source = order.source
    if is_out_of_reach(order) and not authority.by_staff:
        return Effect.NEEDS_STAFF
    if source and source.is_connected:
        asked = order.write_backs.create(
            action=action, address=address, reference=authority.reference, by_staff=authority.by_staff
        )
        wake("write_back", asked.pk)
        return Effect.ASKED_STORE
    if action == WriteBack.Action.CANCEL:
        order.status = Status.CANCELLED
        items.restock(order, order.lines.all())
    else:
        order.address = address
    order.save()
    return Effect.DONE
