"""What the tools that take an order code share: finding the order, and saying why not."""

from typing import Annotated, Any, TypeVar

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from orders.changes import Authority, Effect, Obstacle, is_out_of_reach, obstacle_to_change, obstacle_to_return
from orders.codes import code_key
from orders.models import Order
from supportbot.agent.records import UNPROVEN
from supportbot.agent.tool import Arguments, Fit, Json, Outcome, Refusal, Source
from supportbot.tools import wording
from supportbot.tools.base import Change, Tool
from supportbot.tools.context import Context
from supportbot.tools.wording import offering_staff

MAX_ITEMS = 5


class OrderArguments(Arguments):
    madon: Annotated[str, Source.ORDER, Field(description="Order code")]


A = TypeVar("A", bound=OrderArguments)


def summary(order: Order, context: Context) -> Json:
    """What the customer may know of an order. The code and phone on a parcel prove little, so they show little."""
    facts: Json = {
        "code": order.code,
        "status": order.status,
        "placed": timezone.localdate(order.placed_at).isoformat(),
        "expected": order.expected_on.isoformat() if order.expected_on and order.is_open else None,
        "delivered": timezone.localdate(order.delivered_at).isoformat() if order.delivered_at else None,
        "carrier": order.carrier.name if order.carrier else None,
        "tracking_code": order.tracking_code,
        "tracking_url": order.tracking_url,
        "is_overdue": order.is_overdue or None,
    }
    if context.owns(order):
        items = [wording.goods([vars(line)]) for line in order.lines.all()]
        facts |= {"items": items[:MAX_ITEMS] + ["…"] * (len(items) > MAX_ITEMS), "address": order.address}
        facts |= {"payment": order.payment, "recipient": order.recipient, "phone": order.recipient_phone}
        if order.total is not None:
            facts |= {"total": float(order.total), "currency": order.currency}
    return {name: value for name, value in facts.items() if value not in (None, "", [])}


def find_orders(code: object, context: Context) -> list[Order]:
    """The customer's orders with this code, or the reason that there is none."""
    if code is None:
        raise Refusal(UNPROVEN, asks="order") if context.customer.is_guest else Refusal("no_orders", Outcome.NOT_FOUND)
    code = str(code)
    if orders := context.find_orders(code):
        return orders
    if not context.codes.is_valid(code):
        raise Refusal("malformed", Outcome.INVALID, code=code, formats=context.codes.examples(), asks="order")
    if context.customer.is_guest:
        raise Refusal(UNPROVEN, code=code, asks="phone")
    # The difference is for staff alone.
    note = "not_theirs" if Order.objects.filter(key=code_key(code)).exists() else "no_such_order"
    raise Refusal("not_found", Outcome.NOT_FOUND, note=note, code=code, asks="order")


def order_excuse(refusal: Json) -> str:
    match refusal["reason"]:
        case "no_orders":
            return _("I can't see any order in your account yet.")
        case "malformed":
            text = _("%(code)s doesn't look like one of our order codes.") % refusal
            formats = {"formats": ", ".join(refusal["formats"])}
            return f"{text} " + _("Ours are written like %(formats)s. Could you check it?") % formats
        case "not_found":
            return _("I can't find order %(code)s in your account. Could you check the code?") % refusal
        case _ if refusal.get("code"):
            return _("To open order %(code)s, I need the phone or email that it was placed with.") % refusal
        case _:
            return _("To find your order, I need its code and the phone or email on it. Type them here or in the form.")


def goods_in(args: Json) -> set[tuple[str, str]]:
    """Those of the order that a call is about, or else those that it adds."""
    goods: list[object] = next(
        (args[name] for name in ("items", "remove", "add") if args.get(name) and isinstance(args[name], list)), []
    )
    return {(str(item.get("product")), str(item.get("variant", ""))) for item in goods if isinstance(item, dict)}


class OrderTool(Tool[A]):
    questions = {"madon": gettext_lazy("Which order do you mean?")}

    def screen(self, args: Json, context: Context) -> None:
        find_orders(args.get("madon"), context)

    def excuse(self, refusal: Json) -> str:
        return order_excuse(refusal)


class OrderChange(OrderTool[A], Change[A]):
    allows_several = False  # requests with staff at once, for different goods

    def obstacle(self, order: Order, context: Context) -> str | None:
        return obstacle_to_change(order)

    def check(self, order: Order, args: A, context: Context) -> Json:
        """Raise `Refusal` where these arguments will not do. What it gives is for the card."""
        return {}

    def needs_staff(self, order: Order, args: A) -> bool:
        return is_out_of_reach(order)

    def kind(self, args: A) -> str:
        """Of the request, if it comes to one."""
        return "change"

    def change(self, order: Order, args: A, authority: Authority) -> Effect:
        raise NotImplementedError

    def follow_up(self, order: Order, context: Context) -> Json:
        """Once the change has been made, here or by the store. What it gives is for the reply."""
        return {}

    def done(self, result: Json) -> str:
        raise NotImplementedError

    def wrong_status(self, facts: Json) -> str:
        raise NotImplementedError

    def fit(self, order: Order, context: Context) -> Fit:
        return Fit.GOOD if not self.obstacle(order, context) else Fit.NEAR if order.is_open else Fit.NONE

    def screen(self, args: Json, context: Context) -> None:
        self.order(args, context)

    def order(self, args: Json, context: Context) -> Order:
        order, *namesakes = find_orders(args.get("madon"), context)
        obstacle = "ambiguous" if namesakes else self.obstacle(order, context)
        if not (obstacle or context.by_staff) and self.is_asked_already(order, args, context):
            obstacle = "already_asked"
        if obstacle:
            possible: Json = {
                "can_cancel": not obstacle_to_change(order),
                "can_return": not obstacle_to_return(order, context.shop),
            }
            raise Refusal(obstacle, order=summary(order, context), return_days=context.shop.return_days, **possible)
        return order

    def is_asked_already(self, order: Order, args: Json, context: Context) -> bool:
        for request in context.desk.requests:
            if (request.state, request.tool, request.order) == ("open", self.name, order):
                theirs, ours = goods_in(request.args), goods_in(args)
                if not (self.allows_several and theirs and ours) or theirs & ours:
                    return True
        return False

    def run(self, args: A, context: Context) -> Json:
        order = self.order(args.model_dump(), context)
        preview = self.check(order, args, context) | args.model_dump(exclude={"madon"})
        needs_staff = self.needs_staff(order, args) or not context.owns(order)
        return {"order": summary(order, context), "needs_staff": needs_staff, **preview}

    def apply(self, args: A, context: Context) -> Json:
        authority, order = context.authority, self.order(args.model_dump(), context)
        self.check(order, args, context)
        assert authority, "only a button or a member of staff applies a change"
        is_verified = context.by_staff or context.owns(order)
        effect = self.change(order, args, authority) if is_verified else Effect.NEEDS_STAFF
        if effect == Effect.NEEDS_STAFF:
            context.desk.ask(self.name, order, kind=self.kind(args), unverified=not is_verified)
        facts = self.follow_up(order, context) if effect == Effect.DONE else {}
        facts |= {"hours": context.shop.hours, "is_closed": context.shop.is_closed}
        return {"effect": effect, "order": summary(order, context), **facts, **args.model_dump(exclude={"madon"})}

    def details(self, preview: Json) -> list[tuple[str, Any]]:
        return [(_("Order"), wording.order_name(preview["order"]))]

    def reply(self, result: Json) -> str:
        match result["effect"]:
            case Effect.ASKED_STORE:
                text = _("I've sent your request for order %(code)s to the shop. Nothing has changed yet.")
            case Effect.NEEDS_STAFF:
                text = _("I've passed your request for order %(code)s to our staff. Nothing has changed yet.")
            case _:
                return self.done(result)
        return " ".join([text % result["order"], wording.when_staff_answer(result)])

    def excuse(self, refusal: Json) -> str:
        if "order" not in refusal:
            return order_excuse(refusal)
        facts = refusal | {"code": refusal["order"]["code"], "status": wording.status(refusal["order"])}
        match refusal["reason"]:
            case Obstacle.STATUS:
                text = self.wrong_status(facts)
            case Obstacle.TOO_LATE:
                text = _("Order %(code)s was delivered over %(return_days)s days ago, so it can't be returned.") % facts
            case "ambiguous":
                text = _("You have more than one order with the code %(code)s, so I won't guess.") % facts
            case _:
                text = _("An earlier request for order %(code)s is already with the shop.") % facts
        return text if self.instead(refusal) else offering_staff(text)
