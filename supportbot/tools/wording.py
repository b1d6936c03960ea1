"""Facts as customers read them, in the active language."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from babel.numbers import format_currency
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from orders.models import Order, Payment, Status
from orders.models.order import CLOSED
from supportbot.agent.tool import Json


def money(amount: float, currency: str = "VND") -> str:
    return format_currency(amount, currency, locale=get_language())


def total(order: Order) -> str:
    return "" if order.total is None else money(float(order.total), order.currency)


def day(iso_date: str) -> str:
    return date.fromisoformat(iso_date).strftime("%d/%m/%Y" if get_language() == "vi" else "%-d %b %Y")


def status(order: Json) -> str:
    return str(Status(order["status"]).label)


def order_name(order: Json) -> str:
    return f"{order['code']} ({'; '.join(order['items'])})" if order.get("items") else order["code"]


def goods(items: Sequence[Json], *, counted: bool = False) -> str:
    def name(item: Json) -> str:
        variant = f" · {item['variant']}" if item["variant"] else ""
        return f"{item['product']}{variant} ×{item['quantity']}".removesuffix("" if counted else " ×1")

    return "; ".join(map(name, items))


def payment(order: Json) -> str:
    if "total" not in order:
        return ""
    amount = {"total": money(order["total"], order["currency"])}
    if order.get("payment") == Payment.PAID:
        is_open = order["status"] not in CLOSED
        return " ".join(
            [_("Total: %(total)s, already paid.") % amount, _("There is nothing to pay the courier.") * is_open]
        ).strip()
    if order.get("payment") == Payment.REFUNDED:
        return _("Total: %(total)s, refunded.") % amount
    if order.get("payment") == Payment.COD and order["status"] not in (*CLOSED, Status.RETURNING):
        return _("To pay on delivery: %(total)s.") % amount
    return _("Total: %(total)s.") % amount


def request_kind(kind: str) -> str:
    kinds = {
        "person": _("Talk to staff"),
        "delivery": _("Delivery"),
        "payment": _("Payment"),
        "complaint": _("Complaint"),
        "change": _("Order change"),
        "return": _("Return"),
        "exchange": _("Exchange"),
        "refund": _("Refund"),
    }
    return kinds.get(kind, kind)


def request_state(request: Json) -> str:
    states = {
        "open": _("Your request (%(kind)s) is waiting for our staff."),
        "approved": _("Your request (%(kind)s) has been approved."),
        "rejected": _("Your request (%(kind)s) was declined."),
        "withdrawn": _("Your request (%(kind)s) was withdrawn."),
        "closed": _("Your request (%(kind)s) has been closed by our staff."),
    }
    return states[request["state"]] % {"kind": request_kind(request["kind"]).lower()}


def when_staff_answer(shop: Json) -> str:
    if shop.get("is_closed"):
        return _("The shop is closed now. They will answer here once they are back (%(hours)s).") % shop
    return _("You will see the answer here.")


def offering_staff(text: str) -> str:
    return " ".join([text, _("Would you like to talk to our staff?")])


def plainly(value: Any) -> str:
    """The default rendering of any result."""
    if isinstance(value, dict):
        if value.keys() == {"result"}:
            return plainly(value["result"])
        return "\n".join(f"{name.replace('_', ' ').capitalize()}: {inline(item)}" for name, item in value.items())
    if isinstance(value, list) and value:
        return "\n".join(f"• {inline(item)}" for item in value)
    return inline(value)


def inline(value: Any) -> str:
    if value is None or value == []:
        return _("none")
    if isinstance(value, dict):
        return ", ".join(f"{name.replace('_', ' ')} {inline(item)}" for name, item in value.items())
    if isinstance(value, list):
        return "; ".join(map(inline, value))
    return str(value)
