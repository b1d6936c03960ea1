from typing import Annotated, Literal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from supportbot.agent.tool import Arguments, Json, Source
from supportbot.tools import wording
from supportbot.tools.base import Tool
from supportbot.tools.context import Context


class StaffArguments(Arguments):
    kind: Annotated[Literal["person", "delivery", "payment", "complaint"], Source.SHOP] = "person"
    madon: Annotated[str | None, Source.ORDER, Field(description="Order code")] = None
    message: Annotated[str, Source.MESSAGE] = ""


class ContactStaff(Tool[StaffArguments]):
    """Pass the chat to a person: when the customer asks for one, complains, or has a delivery or payment problem."""

    name = "contact_staff"
    arguments = StaffArguments
    label = gettext_lazy("Talk to staff")
    questions = {"madon": gettext_lazy("Which order is it about?")}

    def run(self, args: StaffArguments, context: Context) -> Json:
        order = next(iter(context.find_orders(args.madon)), None) if args.madon else None
        is_unverified = order is not None and not context.owns(order)
        is_new = context.desk.ask(self.name, order, kind=args.kind, words=args.message, unverified=is_unverified)
        shop = context.shop
        facts = {"hours": shop.hours, "hotline": shop.hotline, "is_closed": shop.is_closed}
        return {"kind": args.kind, "code": order and order.code, "is_new": is_new, **facts}

    def reply(self, result: Json) -> str:
        about = {"about": _(" about order %(code)s") % result if result["code"] else ""}
        if not result["is_new"]:
            said = [_("Your request%(about)s is with our staff, and I've added this to it.") % about]
        elif result["kind"] == "delivery":
            said = [_("I've asked our staff to take this up with the carrier%(about)s.") % about]
        elif result["kind"] == "payment":
            said = [_("I've asked our staff to check the payment details%(about)s.") % about]
        elif result["kind"] == "complaint":
            said = [_("I've passed your complaint%(about)s to our staff.") % about]
        else:
            said = [_("I've asked our staff to join this chat.")]
        said += [wording.when_staff_answer(result)] * result["is_new"]
        if result["hotline"] and not result["is_closed"] and (result["kind"] == "person" or not result["is_new"]):
            said.append(_("You can also call %(hotline)s.") % result)
        return " ".join(said)
