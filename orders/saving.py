"""The one way in which records become orders, whatever their source."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from django.db import transaction

from orders.models import Carrier, CodeShape, Line, Order, Source, Status, StatusChange
from orders.records import Record
from orders.shapes import code_key
from orders.words import fold

BATCH = 200  # orders in one transaction: on SQLite, every other writer waits for it
CARRIER_NAMES = {"giaohangnhanh": "GHN", "ghnexpress": "GHN", "giaohangtietkiem": "GHTK"}
PLAIN_FIELDS = set(Record.model_fields) - {"id", "updated_at", "customer_id", "carrier", "lines"}
COLUMNS = [column.name for column in Order._meta.fields if not column.primary_key]


class Result(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    UNCHANGED = "unchanged"
    OUTDATED = "outdated"


@dataclass
class Outcome:
    """What a record does to its order, which already holds the new values."""

    record: Record
    order: Order
    result: Result
    changes: dict[str, tuple[Any, Any]] = field(default_factory=dict)  # field: (before, after)
    needs_saving: bool = False


def compare(source: Source, records: Sequence[Record]) -> list[Outcome]:
    """What `save` would do. The records must be of different orders."""
    stored = Order.objects.filter(source=source.pk or 0, id_in_source__in=[record.identity for record in records])
    if transaction.get_connection().in_atomic_block:
        stored = stored.select_for_update(no_key=True)
    orders = {order.id_in_source: order for order in stored}
    lines = defaultdict(list)
    rows = Line.objects.filter(order__in=orders.values()).values_list("order", "product", "quantity", "price")
    for order_id, *line in rows:
        lines[order_id].append(tuple(line))
    carriers = {fold(carrier.name): carrier for carrier in Carrier.objects.all()}
    by_id = {carrier.pk: carrier for carrier in carriers.values()}
    outcomes = []
    for record in records:
        order = orders.get(record.identity) or Order(source=source, id_in_source=record.identity, status=Status.UNKNOWN)
        order.carrier = by_id.get(order.carrier_id)  # type: ignore[arg-type]
        outcomes.append(_merge(record, order, lines[order.pk], carriers))
    return outcomes


def save(source: Source, records: Sequence[Record]) -> list[Outcome]:
    outcomes = []
    for start in range(0, len(records), BATCH):
        with transaction.atomic():
            # One writer for a source, so that two deliveries of a new order cannot both add it.
            Source.objects.select_for_update(no_key=True).get(pk=source.pk)
            batch = compare(source, records[start : start + BATCH])
            _write([outcome for outcome in batch if outcome.needs_saving])
        outcomes += batch
    return outcomes


def _merge(record: Record, order: Order, lines: list[tuple], carriers: dict[str, Carrier]) -> Outcome:
    if order.version and record.updated_at and record.updated_at < order.version:
        return Outcome(record, order, Result.OUTDATED)
    digest = hashlib.blake2b(record.model_dump_json().encode(), digest_size=16).hexdigest()
    if digest == order.digest:  # nothing new, so what staff have changed since then stands
        return Outcome(record, order, Result.UNCHANGED)

    values = record.model_dump(include=PLAIN_FIELDS, exclude_none=True)
    if record.customer_id is not None:
        values["customer_in_source"] = record.customer_id
    if record.carrier is not None:
        name = CARRIER_NAMES.get(fold(record.carrier), record.carrier)
        values["carrier"] = carriers.setdefault(fold(name), Carrier(name=name)) if fold(name) else None
    changes = {name: (getattr(order, name), value) for name, value in values.items() if getattr(order, name) != value}
    status_before = order.status if order.pk else None
    for name, (_, value) in changes.items():
        setattr(order, name, value)
    order.note_delivery(status_before if status_before != Status.UNKNOWN else None)
    order.key, order.digest, order.version = code_key(order.code), digest, record.updated_at or order.version
    if record.lines is not None:
        wanted = [(line.product, line.quantity, line.price) for line in record.lines]
        if Counter(wanted) != Counter(lines):
            changes["lines"] = (lines, wanted)
    result = Result.ADDED if not order.pk else Result.CHANGED if changes else Result.UNCHANGED
    return Outcome(record, order, result, changes, needs_saving=True)


def _write(outcomes: list[Outcome]) -> None:
    orders = [outcome.order for outcome in outcomes]
    for order in orders:
        if order.carrier and not order.carrier.pk:
            order.carrier.pk = Carrier.objects.get_or_create(name=order.carrier.name)[0].pk
    Order.objects.bulk_create(orders, update_conflicts=True, unique_fields=["id"], update_fields=COLUMNS)

    relined = [outcome for outcome in outcomes if "lines" in outcome.changes]
    outdated = Line.objects.filter(order__in=[each.order for each in relined if each.result != Result.ADDED])
    variants = defaultdict(list)  # records have none, so a product keeps those that staff or the customer gave it
    for order_id, product, variant in outdated.values_list("order", "product", "variant"):
        variants[order_id, product].append(variant)
    outdated.delete()
    Line.objects.bulk_create(
        Line(
            order_id=outcome.order.pk,
            product=product,
            variant=known.pop(0) if (known := variants.get((outcome.order.pk, product))) else "",
            quantity=quantity,
            price=price,
        )
        for outcome in relined
        for product, quantity, price in outcome.changes["lines"][1]
    )
    StatusChange.objects.bulk_create(
        StatusChange(order_id=outcome.order.pk, status=outcome.order.status)
        for outcome in outcomes
        if outcome.result == Result.ADDED or "status" in outcome.changes
    )
    CodeShape.learn(order.code for order in orders)
