from typing import Annotated, Any, Self

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field, model_validator

from orders import changes, items
from orders.models import Order
from supportbot.agent.tool import Json, Refusal, Source
from supportbot.tools import wording
from supportbot.tools.context import Context
from supportbot.tools.goods import Goods, check_goods, goods_excuse
from supportbot.tools.order_tool import OrderArguments, OrderChange


class ItemArguments(OrderArguments):
    remove: Annotated[list[Goods], Source.SHOP, Field(max_length=50, description="Goods to take out")] = []
    add: Annotated[list[Goods], Source.SHOP, Field(max_length=50, description="Goods to put in")] = []

    @model_validator(mode="after")
    def changes_something(self) -> Self:
        if not (self.remove or self.add):
            raise ValueError("give goods to remove or to add")
        return self


class ChangeItems(OrderChange[ItemArguments]):
    """Remove or add goods, or change their size, colour or quantity, in an order that has not been sent yet."""

    name = "change_items"
    arguments = ItemArguments
    label = gettext_lazy("Change the items")
    allows_several = True
    questions = {
        "madon": gettext_lazy("Which order would you like to change?"),
        "item": gettext_lazy("Which item do you mean?"),
        "product": gettext_lazy("Which product would you like?"),
        "variant": gettext_lazy("Which size, colour or model would you like?"),
        "quantity": gettext_lazy("How many would you like in all?"),
    }

    def check(self, order: Order, args: ItemArguments, context: Context) -> Json:
        check_goods(order, args.remove, args.add)
        if not args.add and sum(item.quantity for item in args.remove) >= sum(
            line.quantity for line in order.lines.all()
        ):
            raise Refusal("nothing_left", code=order.code)
        difference = items.price_difference(order, args.remove, args.add)
        is_known = difference is not None and order.total is not None
        return {"new_total": float(order.total + difference)} if is_known and order.total and difference else {}

    def needs_staff(self, order: Order, args: ItemArguments) -> bool:
        return changes.items_need_staff(order, args.remove, args.add)

    def change(self, order: Order, args: ItemArguments, authority: changes.Authority) -> changes.Effect:
        try:
            return changes.change_items(order, args.remove, args.add, authority)
        except items.Unavailable as error:  # someone else has just had the last one
            item = Goods.model_validate(error.item, from_attributes=True).model_dump()
            raise Refusal("sold_out", item=item, left=0, others=[]) from None

    def details(self, preview: Json) -> list[tuple[str, Any]]:
        order = preview["order"]
        totals: list[Any] = [order.get("total"), preview.get("new_total")]
        rows = [
            (_("Order"), order["code"]),
            (_("Remove"), wording.goods(preview["remove"])),
            (_("Add"), wording.goods(preview["add"])),
            (_("Total"), all(totals) and " → ".join(wording.money(total, order["currency"]) for total in totals)),
        ]
        return [(label, value) for label, value in rows if value]

    def done(self, result: Json) -> str:
        order = result["order"]
        said = _("Order %(code)s now holds: %(items)s.") % {
            "code": order["code"],
            "items": ", ".join(order.get("items", [])),
        }
        return " ".join([said if "items" in order else _("Done."), wording.payment(order)]).strip()

    def wrong_status(self, facts: Json) -> str:
        return _("I can't change the items of order %(code)s, because its status is “%(status)s”.") % facts

    def excuse(self, refusal: Json) -> str:
        if refusal["reason"] == "nothing_left":
            return _("That would leave order %(code)s empty. You can cancel it instead.") % refusal
        return goods_excuse(refusal) or super().excuse(refusal)
