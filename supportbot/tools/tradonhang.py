from typing import Annotated, Any, Literal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from orders.contacts import as_dialled
from orders.models import Order, Payment
from orders.models.order import CLOSED
from supportbot.agent.tool import Fit, Json, Source
from supportbot.tools import wording
from supportbot.tools.context import Context
from supportbot.tools.order_tool import OrderArguments, OrderTool, find_orders, summary

MAX_REQUESTS = 3


class LookupArguments(OrderArguments):
    about: Annotated[Literal["status", "payment", "requests"], Source.SHOP] = "status"


class LookUpOrder(OrderTool[LookupArguments]):
    """Look up an order: its status, expected delivery date, carrier, tracking, what is due, and any request on it."""

    name = "tradonhang"
    arguments = LookupArguments
    label = gettext_lazy("Track an order")

    def fit(self, order: Order, context: Context) -> Fit:
        return Fit.GOOD if order.is_open else Fit.NEAR

    def run(self, args: LookupArguments, context: Context) -> Json:
        def with_requests(order: Order) -> Json:
            requests = [
                {"kind": each.kind, "state": each.state} for each in context.desk.requests if each.order == order
            ]
            return summary(order, context) | ({"requests": requests[:MAX_REQUESTS]} if requests else {})

        return {"about": args.about, "orders": [with_requests(order) for order in find_orders(args.madon, context)]}

    def reply(self, result: Json) -> str:
        told = (dict.fromkeys([*answer(order, result["about"]), *sentences(order)]) for order in result["orders"])
        return "\n\n".join(" ".join(filter(None, said)) for said in told)

    def brief(self, result: Json) -> str:
        return "\n\n".join(" ".join(filter(None, answer(order, result["about"]))) for order in result["orders"])

    def again(self, result: Json) -> str:
        order = result["orders"][0]
        facts: list[Any] = [
            wording.status(order),
            "expected" in order and wording.day(order["expected"]),
            order.get("tracking_code"),
        ]
        known = {"code": order["code"], "facts": ", ".join(filter(None, facts))}
        return _("Nothing new on %(code)s yet (%(facts)s).") % known

    def order_cards(self, result: Json) -> list[Json]:
        return [card(order) for order in result["orders"]]


def card(order: Json) -> Json:
    unknown = None if order["status"] in CLOSED else _("Not known yet")
    rows = {
        _("Placed"): wording.day(order["placed"]),
        _("Expected"): wording.day(order["expected"]) if "expected" in order else unknown,
        _("Arrived"): "delivered" in order and wording.day(order["delivered"]),
        _("Carrier"): order.get("carrier", unknown),
        _("Tracking code"): order.get("tracking_code", unknown),
        _("Total"): "total" in order and wording.money(order["total"], order["currency"]),
        _("Payment"): "payment" in order and str(Payment(order["payment"]).label),
        _("Recipient"): ", ".join(filter(None, [order.get("recipient"), as_dialled(order.get("phone", ""))])),
        _("Address"): order.get("address"),
    }
    return {
        "code": order["code"],
        "status": order["status"],
        "status_label": wording.status(order),
        "items": order.get("items", []),
        "details": [(label, value) for label, value in rows.items() if value],
        "tracking_url": order.get("tracking_url"),
    }


def answer(order: Json, about: str) -> list[str]:
    """To the question asked."""
    name = {"order": wording.order_name(order), "status": wording.status(order)}
    heading = _("Order %(order)s: %(status)s.") % name
    requests = [wording.request_state(request) for request in order.get("requests", [])]
    if about == "payment":
        return [heading, wording.payment(order) or _("I can't see what is due on it.")]
    if about == "requests":
        return [heading, *requests]
    return [heading, arrival(order), *requests[:1]]


def arrival(order: Json) -> str:
    if order.get("is_overdue"):
        return _("It was expected on %(day)s, and is late.") % {"day": wording.day(order["expected"])}
    if "expected" in order:
        return _("Expected on %(day)s.") % {"day": wording.day(order["expected"])}
    if order["status"] not in CLOSED:
        return _("There is no expected date yet.")
    return _("It arrived on %(day)s.") % {"day": wording.day(order["delivered"])} if "delivered" in order else ""


def sentences(order: Json) -> list[str]:
    said, is_open = [arrival(order)], order["status"] not in CLOSED
    if "carrier" in order:
        said.append(_("Carrier: %(carrier)s.") % order)
    if "tracking_code" in order:
        said.append(_("Tracking code: %(tracking_code)s.") % order)
    elif is_open:
        said.append(_("No tracking code yet.") if "carrier" in order else _("No carrier or tracking code yet."))
    said.append(wording.payment(order))
    if is_open and "address" in order:
        said.append(_("Address: %(address)s.") % order)
    if is_open and (contact := ", ".join(filter(None, [order.get("recipient"), as_dialled(order.get("phone", ""))]))):
        said.append(f"{_('Recipient')}: {contact}.")
    if "tracking_url" in order:
        said.append(_("Follow it at %(tracking_url)s") % order)
    return said
