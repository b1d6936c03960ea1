"""What the tools that name goods share: the goods themselves, and whether the order and the shop have them."""

from collections.abc import Sequence

from django.utils.translation import gettext as _
from pydantic import Field

from orders import items
from orders.models import Order, Variant
from supportbot.agent.tool import Arguments, Json, Refusal
from supportbot.tools import wording

MAX_ALTERNATIVES = 8


class Goods(Arguments):
    product: str = Field(min_length=1, max_length=300)
    variant: str = Field("", max_length=200, description="Size, colour or model")
    quantity: int = Field(1, ge=1, le=9999)


def check_goods(order: Order, going: Sequence[Goods], coming: Sequence[Goods]) -> None:
    if lacking := items.lacking(order, going):
        raise Refusal("not_in_order", item=lacking.model_dump(), code=order.code)  # type: ignore[attr-defined]
    for item in coming:
        if (variant := items.variant_of(item)) and not variant.has(item.quantity):
            raise sold_out(item, variant)


def sold_out(item: Goods, variant: Variant) -> Refusal:
    others = [each.name for each in variant.product.variants.all() if each.has(item.quantity)][:MAX_ALTERNATIVES]
    asks = "quantity" if variant.stock else "variant" if others else ""
    return Refusal("sold_out", item=item.model_dump(), left=variant.stock, others=others, asks=asks)


def goods_excuse(refusal: Json) -> str | None:
    if "item" not in refusal:
        return None
    facts = refusal | {"item": wording.goods([refusal["item"] | {"quantity": 1}])}
    if refusal["reason"] == "not_in_order":
        return _("Order %(code)s no longer holds that many of %(item)s.") % facts
    if refusal["left"]:
        return _("Sorry, there is not enough of %(item)s: only %(left)s left. How many would you like?") % facts
    text = _("Sorry, %(item)s is sold out.") % facts
    if not refusal["others"]:
        return wording.offering_staff(text)
    return f"{text} " + _("We still have: %(others)s. Would one of those do?") % {
        "others": "; ".join(refusal["others"])
    }
