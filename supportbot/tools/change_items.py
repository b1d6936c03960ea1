from typing import Annotated, Any, Self

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field, model_validator

from orders import changes, items
from orders.models import Order, Payment
from supportbot.agent.records import UNPROVEN
from supportbot.agent.tool import Json, Refusal, Source
from supportbot.tools import wording
from supportbot.tools.context import Context
from supportbot.tools.goods import Goods, check_goods, goods_excuse
from supportbot.tools.order_tool import OrderArguments, OrderChange, summary


class ItemArguments(OrderArguments):
    remove: Annotated[list[Goods], Source.SHOP, Field(max_length=50, description="Goods to take out")] = []
    add: Annotated[list[Goods], Source.SHOP, Field(max_length=50, description="Goods to put in")] = []

    @model_validator(mode="after")
    def changes_something(self) -> Self:
        if not (self.remove or self.add):
            raise ValueError("give goods to remove or to add")
        return self


def holdings(order: Order, args: ItemArguments) -> list[int]:
    return [items.held(order, item) for item in (*args.remove, *args.add)]


def once_changed(held: list[int], args: ItemArguments) -> list[int]:
    steps = [*(-item.quantity for item in args.remove), *(item.quantity for item in args.add)]
    return [count + step for count, step in zip(held, steps, strict=True)]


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
        if not (context.by_staff or context.owns(order)):  # any answer would tell what the order holds
            raise Refusal(UNPROVEN, code=order.code)
        check_goods(order, args.remove, args.add)
        if not args.add and len(items.taken(order, args.remove)) == sum(line.quantity for line in order.lines.all()):
            raise Refusal("nothing_left", code=order.code)
        difference = items.price_difference(order, args.remove, args.add)
        basis = {"held": holdings(order, args), "difference": None if difference is None else float(difference)}
        if (shown := context.basis) and (
            shown["held"] != basis["held"] or shown["difference"] not in (None, basis["difference"])
        ):
            raise Refusal("outdated", code=order.code)
        return {"basis": basis} | ({"new_total": float(order.total + difference)} if order.total and difference else {})

    def apply(self, args: ItemArguments, context: Context) -> Json:
        before = self.order(args.model_dump(), context)
        if context.by_staff and context.basis and holdings(before, args) == once_changed(context.basis["held"], args):
            # Staff have made the change by hand, or in the system that the order comes from.
            return {"effect": changes.Effect.DONE, "order": summary(before, context)}
        result = super().apply(args, context)
        if result["effect"] == changes.Effect.DONE:
            result |= self.settle_difference(before, self.order(args.model_dump(), context), context)
        return result

    def settle_difference(self, before: Order, after: Order, context: Context) -> Json:
        """Staff see to money that has moved already, and to a total that we cannot work out."""
        if before.total is None or before.total == after.total:
            return {}
        old, new = (wording.total(order) or "?" for order in (before, after))
        if after.total is not None and after.total < before.total and before.payment == Payment.PAID:
            amount = wording.money(float(before.total - after.total), after.currency)
            context.desk.ask(self.name, after, kind="refund", words=f"{wording.request_kind('refund')} {amount}")
            return {"refund": amount}
        if after.total is None or after.payment == Payment.PART:
            context.desk.ask(self.name, after, kind="payment", words=f"{_('Total')}: {old} → {new}")
        return {}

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
            (_("Remove"), wording.goods(preview["remove"], counted=True)),
            (_("Add"), wording.goods(preview["add"], counted=True)),
            (_("Total"), all(totals) and " → ".join(wording.money(total, order["currency"]) for total in totals)),
        ]
        return [(label, value) for label, value in rows if value]

    def done(self, result: Json) -> str:
        order = result["order"]
        said = _("Order %(code)s now holds: %(items)s.") % {
            "code": order["code"],
            "items": ", ".join(order.get("items", [])),
        }
        money = (
            _("I've asked our staff to refund %(refund)s.") % result if "refund" in result else wording.payment(order)
        )
        return " ".join([said if "items" in order else _("Done."), money]).strip()

    def wrong_status(self, facts: Json) -> str:
        return _("I can't change the items of order %(code)s, because its status is “%(status)s”.") % facts

    def excuse(self, refusal: Json) -> str:
        if refusal["reason"] == "nothing_left":
            return _("That would leave order %(code)s empty. You can cancel it instead.") % refusal
        if refusal["reason"] == "outdated":
            return (
                _("Order %(code)s or a price has changed meanwhile, so I left it as it is. Please ask again.") % refusal
            )
        return goods_excuse(refusal) or super().excuse(refusal)
