from typing import Annotated, Any, Self

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field, model_validator

from orders import changes
from orders.contacts import as_dialled, clean_phone
from orders.models import Order
from supportbot.agent.tool import Json, Outcome, Refusal, Source
from supportbot.tools.context import Context
from supportbot.tools.order_tool import OrderArguments, OrderChange


class RecipientArguments(OrderArguments):
    recipient: Annotated[str, Source.QUOTE, Field(max_length=200, description="New name, as typed")] = ""
    phone: Annotated[str, Source.QUOTE, Field(max_length=30, description="New phone, as typed")] = ""

    @model_validator(mode="after")
    def changes_something(self) -> Self:
        if not (self.recipient or self.phone):
            raise ValueError("give a recipient or a phone")
        return self


class ChangeRecipient(OrderChange[RecipientArguments]):
    """Change the name or phone of the person who receives an order."""

    name = "change_recipient"
    arguments = RecipientArguments
    label = gettext_lazy("Change the recipient")
    questions = {
        "madon": gettext_lazy("Which order should have a new name or phone?"),
        "recipient": gettext_lazy("What is the new name or phone number? You can give either, or both."),
        "phone": gettext_lazy("What is the new phone number?"),
    }

    def check(self, order: Order, args: RecipientArguments, context: Context) -> Json:
        if args.phone and not clean_phone(args.phone):
            raise Refusal("bad_phone", Outcome.INVALID, phone=args.phone, asks="phone")
        return (
            {"before": {"recipient": order.delivery_name, "phone": order.delivery_phone}} if context.owns(order) else {}
        )

    def needs_staff(self, order: Order, args: RecipientArguments) -> bool:
        return bool(order.source_id)

    def change(self, order: Order, args: RecipientArguments, authority: changes.Authority) -> changes.Effect:
        return changes.change_recipient(order, args.recipient, clean_phone(args.phone), authority)

    def details(self, preview: Json) -> list[tuple[str, Any]]:
        before = preview.get("before", {})
        rows = [
            (_("Recipient"), before.get("recipient"), preview["recipient"]),
            (_("Phone"), as_dialled(before.get("phone", "")), as_dialled(preview["phone"])),
        ]
        return [
            *super().details(preview),
            *((label, f"{old} → {new}" if old else new) for label, old, new in rows if new),
        ]

    def done(self, result: Json) -> str:
        contact = ", ".join(filter(None, [result["recipient"], as_dialled(result["phone"])]))
        return _("The contact for order %(code)s is now: %(contact)s.") % (result["order"] | {"contact": contact})

    def wrong_status(self, facts: Json) -> str:
        return _("I can't change the recipient of order %(code)s, because its status is “%(status)s”.") % facts

    def excuse(self, refusal: Json) -> str:
        if refusal["reason"] == "bad_phone":
            return (
                _("%(phone)s isn't a whole phone number. Could you check it? A foreign one needs its + code.") % refusal
            )
        return super().excuse(refusal)
