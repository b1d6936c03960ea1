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
        "quantity": gettext_lazy("How many would you like in all?"),
    }

    def change(self, order: Order, args: OrderArguments, authority: changes.Authority) -> changes.Effect:
        return changes.cancel(order, authority)

    def follow_up(self, order: Order, context: Context) -> Json:
        for request in context.desk.requests:
            if (request.state, request.kind, request.order) == ("open", "change", order) and request.tool != self.name:
                context.desk.withdraw(request)
        if order.payment not in (Payment.PAID, Payment.PART):
            return {}
        amount = wording.total(order) if order.payment == Payment.PAID and context.owns(order) else ""
        context.desk.ask(self.name, order, kind="refund", words=f"{wording.request_kind('refund')} {amount}".strip())
        return {"is_refunded": True}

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
