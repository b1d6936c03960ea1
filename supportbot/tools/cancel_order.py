from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from orders import changes
from orders.models import Order, Payment, Status
from supportbot.agent.tool import Json
from supportbot.tools import wording
from supportbot.tools.context import Context
from supportbot.tools.order_tool import OrderArguments, OrderChange


class CancelOrder(OrderChange[OrderArguments]):
    """Cancel an order that the customer no longer wants."""

    name = "cancel_order"
    arguments = OrderArguments
    label = gettext_lazy("Cancel an order")
    questions = {
        "madon": gettext_lazy("Which order would you like to cancel?"),
        "item": gettext_lazy("Which item would you like to take out?"),
    }

    def change(self, order: Order, args: OrderArguments, authority: changes.Authority) -> changes.Effect:
        return changes.cancel(order, authority)

    def apply(self, args: OrderArguments, context: Context) -> Json:
        order = self.order(args.model_dump(), context)
        result = super().apply(args, context)
        if result["effect"] != changes.Effect.NEEDS_STAFF and order.payment == Payment.PAID:
            amount = "" if order.total is None else wording.money(float(order.total), order.currency)
            context.desk.ask(
                self.name, order, kind="refund", words=f"{wording.request_kind('refund')} {amount}".strip()
            )
            result["is_refunded"] = True
        return result

    def details(self, preview: Json) -> list[tuple[str, Any]]:
        status = f"{wording.status(preview['order'])} → {Status.CANCELLED.label}"
        return [*super().details(preview), (_("Status"), status)]

    def done(self, result: Json) -> str:
        refund = _("You had paid for it, so I've asked our staff to refund you.") if result.get("is_refunded") else ""
        return " ".join([_("Order %(code)s has been cancelled.") % result["order"], refund]).strip()

    def instead(self, refusal: Json) -> str | None:
        return "request_return" if refusal.get("can_return") else None

    def wrong_status(self, facts: Json) -> str:
        if facts["order"]["status"] == Status.CANCELLED:
            return _("Order %(code)s is already cancelled.") % facts
        return _("I can't cancel order %(code)s, because its status is “%(status)s”.") % facts
