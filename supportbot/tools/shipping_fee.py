from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from orders.models import ShippingFee
from supportbot.agent.tool import Arguments, Json, Outcome, Refusal, Source
from supportbot.resolving.places import destination
from supportbot.tools import wording
from supportbot.tools.base import Tool
from supportbot.tools.context import Context
from supportbot.tools.wording import offering_staff


class FeeArguments(Arguments):
    province: Annotated[str | None, Source.SHOP, Field(description="Province or city")] = None
    subtotal: Annotated[int | None, Source.SHOP, Field(ge=0, description="Value of the goods, in dong")] = None


class QuoteShipping(Tool[FeeArguments]):
    """Give the shipping fee, or the amount from which shipping is free."""

    name = "shipping_fee"
    arguments = FeeArguments
    label = gettext_lazy("Shipping fees")

    def run(self, args: FeeArguments, context: Context) -> Json:
        shop, fees = context.shop, dict(ShippingFee.objects.values_list("province", "fee"))
        if not fees and shop.default_fee is None:
            raise Refusal("no_fees", Outcome.NOT_FOUND)
        free_from = shop.free_shipping_from
        is_free = free_from is not None and args.subtotal is not None and args.subtotal >= free_from
        result: Json = {"free_from": free_from, "is_free": is_free}
        if not (place := destination(args.province or "")):
            return result | {"fees": fees, "elsewhere": shop.default_fee}
        if (fee := 0 if is_free else fees.get(place.province, shop.default_fee)) is None:
            raise Refusal("no_fees", Outcome.NOT_FOUND)
        return result | {"place": place.name, "province": place.province, "fee": fee}

    def reply(self, result: Json) -> str:
        threshold = {"amount": wording.money(result["free_from"] or 0)}
        if result["is_free"]:
            return _("Within Vietnam that order ships free, as does any from %(amount)s.") % threshold
        if "province" in result:
            place, province = result["place"], result["province"]
            where = province if place == province or place.isupper() else f"{place} ({province})"
            said = [_("Shipping to %(place)s costs %(fee)s.") % {"place": where, "fee": wording.money(result["fee"])}]
        else:
            fees = result["fees"] | {_("Other provinces"): result["elsewhere"]}
            rows = [f"• {where}: {wording.money(fee)}" for where, fee in fees.items() if fee is not None]
            said = [_("Our shipping fees within Vietnam:"), *rows]
        if result["free_from"] is not None:
            said.append(_("Orders from %(amount)s ship free.") % threshold)
        return "\n".join(said)

    def excuse(self, refusal: Json) -> str:
        return offering_staff(_("I do not know that shipping fee."))
