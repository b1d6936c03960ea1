from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from supportbot.agent.records import UNPROVEN
from supportbot.agent.tool import Arguments, Json, Refusal
from supportbot.tools import wording
from supportbot.tools.base import Tool
from supportbot.tools.context import Context
from supportbot.tools.order_tool import order_excuse, summary

SHOWN = 10
FACTS = ("code", "status", "placed", "items")


class ListOrders(Tool[Arguments]):
    """List the customer's recent orders."""

    name = "list_orders"
    label = gettext_lazy("See my orders")
    is_final = False

    def run(self, args: Arguments, context: Context) -> Json:
        if context.customer.is_guest and not context.recent_orders:
            raise Refusal(UNPROVEN, asks="order")
        orders = [summary(order, context) for order in context.recent_orders[:SHOWN]]
        return {"orders": [{fact: order[fact] for fact in FACTS if fact in order} for order in orders]}

    def reply(self, result: Json) -> str:
        if not result["orders"]:
            return order_excuse({"reason": "no_orders"})
        rows = [
            f"• {wording.order_name(order)}, {wording.day(order['placed'])}: {wording.status(order)}"
            for order in result["orders"]
        ]
        return "\n".join([_("Your recent orders:"), *rows])

    def excuse(self, refusal: Json) -> str:
        return order_excuse(refusal)
