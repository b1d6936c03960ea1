from typing import Annotated, Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from orders import changes
from orders.models import Order, Status
from supportbot.agent.tool import Fit, Json, Source
from supportbot.tools import wording
from supportbot.tools.context import Context
from supportbot.tools.goods import Goods, check_goods, goods_excuse
from supportbot.tools.order_tool import OrderArguments, OrderChange


class ReturnArguments(OrderArguments):
    reason: Annotated[str, Source.QUOTE, Field(min_length=2, description="Why, in the customer's words")]
    items: Annotated[list[Goods], Source.SHOP, Field(max_length=50, description="What goes back; all, if none")] = []
    exchange_for: Annotated[list[Goods], Source.SHOP, Field(max_length=50, description="What is wanted instead")] = []


class RequestReturn(OrderChange[ReturnArguments]):
    """Return or exchange goods that the customer has received."""

    name = "request_return"
    arguments = ReturnArguments
    label = gettext_lazy("Return or exchange")
    allows_several = True
    questions = {
        "item": gettext_lazy("Which item is it?"),
        "product": gettext_lazy("Which product would you like instead?"),
        "variant": gettext_lazy("Which size, colour or model would you like instead?"),
        "madon": gettext_lazy("Which order would you like to return or exchange?"),
        "reason": gettext_lazy("What is the reason for the return or exchange?"),
    }

    def obstacle(self, order: Order, context: Context) -> str | None:
        obstacle = changes.obstacle_to_return(order, context.shop)
        # What staff approve was asked for in time, however long it then waited.
        return None if context.by_staff and obstacle == changes.Obstacle.TOO_LATE else obstacle

    def fit(self, order: Order, context: Context) -> Fit:
        if order.status != Status.DELIVERED:
            return Fit.NONE
        return Fit.NEAR if self.obstacle(order, context) else Fit.GOOD

    def check(self, order: Order, args: ReturnArguments, context: Context) -> Json:
        check_goods(order, args.items, [] if context.by_staff else args.exchange_for)
        return {}

    def needs_staff(self, order: Order, args: ReturnArguments) -> bool:
        return True

    def kind(self, args: ReturnArguments) -> str:
        return "exchange" if args.exchange_for else "return"

    def change(self, order: Order, args: ReturnArguments, authority: changes.Authority) -> changes.Effect:
        """The status stays: it changes when the parcel really goes back."""
        return changes.Effect.DONE if authority.by_staff else changes.Effect.NEEDS_STAFF

    def details(self, preview: Json) -> list[tuple[str, Any]]:
        order = [(_("Order"), preview["order"]["code"])] if preview["items"] else super().details(preview)
        rows = [
            (_("Send back"), wording.goods(preview["items"], counted=True)),
            (_("In exchange for"), wording.goods(preview["exchange_for"]) or _("a refund")),
            (_("Reason"), preview["reason"]),
        ]
        return [*order, *((label, value) for label, value in rows if value)]

    def done(self, result: Json) -> str:
        if result.get("exchange_for"):
            return _("Our staff have accepted the exchange for order %(code)s.") % result["order"]
        return _("Our staff have accepted the return of order %(code)s.") % result["order"]

    def instead(self, refusal: Json) -> str | None:
        return "cancel_order" if refusal.get("can_cancel") else None

    def excuse(self, refusal: Json) -> str:
        return goods_excuse(refusal) or super().excuse(refusal)

    def wrong_status(self, facts: Json) -> str:
        return _("Only a delivered order can be returned, and the status of %(code)s is “%(status)s”.") % facts
