"""Take goods out of an order and put others in, with the stock and the total kept true."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Protocol

from django.db.models import F, Q, QuerySet, prefetch_related_objects

from orders.models import Line, Order, Payment, Variant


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


def held(order: Order, item: Item) -> int:
    return sum(line.quantity for line in lines_of(order, item))


def lacking(order: Order, wanted: Iterable[Item]) -> Item | None:
    """The first that the order holds too few of."""
    counts: Counter[tuple[str, str]] = Counter()
    for item in wanted:
        counts[item.product, item.variant] += item.quantity
        if counts[item.product, item.variant] > held(order, item):
            return item
    return None


def taken(order: Order, remove: Sequence[Item]) -> list[Line]:
    """A line for each unit that goes. Of the same goods at two prices, the dearer go first."""
    units: list[Line] = []
    for item in remove:
        lines = sorted(lines_of(order, item), key=lambda line: -(line.price or 0))
        units += [line for line in lines for _ in range(line.quantity - units.count(line))][: item.quantity]
    return units


def priced(order: Order, remove: Sequence[Item], add: Sequence[Item]) -> Iterator[tuple[Item, Decimal | None]]:
    """Each unit that comes. In place of its like it keeps the price that was agreed; a further one has the list's."""
    going = taken(order, remove)
    listed = {line: price_in_list(line) for line in set(going)}
    for item in add:
        price = price_in_list(item)
        alike = [
            line
            for line in going
            if line.product == item.product and (None in (price, listed[line]) or price == listed[line])
        ][: item.quantity]
        for line in alike:
            going.remove(line)
            yield item, line.price
        if price is None:
            price = next((line.price for line in lines_of(order, item) if line.price), None)
        yield from [(item, price)] * (item.quantity - len(alike))


def price_in_list(item: Item) -> Decimal | None:
    return variant.price if (variant := variant_of(item)) else None


def price_difference(order: Order, remove: Sequence[Item], add: Sequence[Item]) -> Decimal | None:
    """None where a price is not known."""
    gains, losses = [price for _, price in priced(order, remove, add)], [line.price for line in taken(order, remove)]
    if None in (*gains, *losses):
        return None
    return sum(filter(None, gains), Decimal(0)) - sum(filter(None, losses), Decimal(0))


def replace(order: Order, remove: Sequence[Item], add: Sequence[Item]) -> None:
    """In the caller's transaction, which `Unavailable` must end."""
    prefetch_related_objects([order], "lines")  # so that each line below is one object
    if item := lacking(order, remove):
        raise Unavailable(item)
    difference, coming = price_difference(order, remove, add), list(priced(order, remove, add))
    restock(order, remove)
    for item in add:
        take_stock(order, item)
    for line in taken(order, remove):
        line.quantity -= 1
    lines = list(order.lines.all())
    by_goods = {(line.product, line.variant, line.price): line for line in lines}
    for item, price in coming:
        if (key := (item.product, item.variant, price)) not in by_goods:
            by_goods[key] = Line(order=order, product=item.product, variant=item.variant, quantity=0, price=price)
            lines.append(by_goods[key])
        by_goods[key].quantity += 1
    for line in lines:
        line.save() if line.quantity else line.delete()
    if order.payment == Payment.PAID and (difference is None or difference > 0):
        order.payment = Payment.PART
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
