"""Take goods out of an order and put others in, with the stock and the total kept true."""

from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Protocol

from django.db.models import F, Q, QuerySet, prefetch_related_objects

from orders.models import Line, Order, Variant


class Item(Protocol):
    @property
    def product(self) -> str: ...
    @property
    def variant(self) -> str: ...
    @property
    def quantity(self) -> int: ...


class Unavailable(Exception):
    """The order does not hold that many, or the shop does not."""

    def __init__(self, item: Item) -> None:
        super().__init__(item.product)
        self.item = item


def variants(item: Item) -> QuerySet[Variant]:
    return Variant.objects.filter(product__name=item.product, name=item.variant)


def variant_of(item: Item) -> Variant | None:
    return variants(item).first()


def lines_of(order: Order, item: Item) -> list[Line]:
    return [line for line in order.lines.all() if (line.product, line.variant) == (item.product, item.variant)]


def lacking(order: Order, wanted: Iterable[Item]) -> Item | None:
    """The first that the order holds too few of."""
    counts: Counter[tuple[str, str]] = Counter()
    for item in wanted:
        counts[item.product, item.variant] += item.quantity
        if counts[item.product, item.variant] > sum(line.quantity for line in lines_of(order, item)):
            return item
    return None


def price_of(order: Order, item: Item) -> Decimal | None:
    """What the order already holds keeps the price that was agreed."""
    if lines := lines_of(order, item):
        return lines[0].price
    if (variant := variant_of(item)) is None:
        return None
    # So does another size or colour with the same list price.
    for line in order.lines.all():
        if line.product == item.product and (sibling := variant_of(line)) and sibling.price == variant.price:
            return line.price
    return variant.price


def price_difference(order: Order, remove: Sequence[Item], add: Sequence[Item]) -> Decimal | None:
    total = Decimal(0)
    for sign, item in [*((-1, item) for item in remove), *((1, item) for item in add)]:
        if (price := price_of(order, item)) is None:
            return None
        total += sign * price * item.quantity
    return total


def replace(order: Order, remove: Sequence[Item], add: Sequence[Item]) -> None:
    """In the caller's transaction, which `Unavailable` must end."""
    if item := lacking(order, remove):
        raise Unavailable(item)
    difference, prices = price_difference(order, remove, add), [price_of(order, item) for item in add]
    prefetch_related_objects([order], "lines")  # so that each line below is one object
    lines = list(order.lines.all())
    restock(order, remove)
    for item in remove:
        left = item.quantity
        for line in lines_of(order, item):
            taken = min(left, line.quantity)
            line.quantity, left = line.quantity - taken, left - taken
    for item, price in zip(add, prices, strict=True):
        take_stock(order, item)
        if not (same := [line for line in lines if (line.product, line.variant) == (item.product, item.variant)]):
            lines += (same := [Line(order=order, product=item.product, variant=item.variant, quantity=0, price=price)])
        same[0].quantity += item.quantity
    for line in lines:
        line.save() if line.quantity else line.delete()
    order.total = None if order.total is None or difference is None else max(order.total + difference, Decimal(0))
    order.save()
    order.refresh_from_db()


def take_stock(order: Order, item: Item) -> None:
    """One conditional update, so that two customers cannot both have the last one."""
    if order.source_id or not variants(item).exists():
        return
    enough = variants(item).filter(Q(stock=None) | Q(stock__gte=item.quantity))
    if not enough.update(stock=F("stock") - item.quantity):
        raise Unavailable(item)


def restock(order: Order, returned: Iterable[Item]) -> None:
    """Another system counts the stock for its own orders."""
    for item in [] if order.source_id else returned:
        variants(item).update(stock=F("stock") + item.quantity)
