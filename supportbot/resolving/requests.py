"""Resolve what is for staff: a request to open, or one to take back."""

from collections.abc import Iterator

from supportbot.agent import thresholds
from supportbot.agent.frame import LOOKUP, POINTERS, REQUEST_KINDS, STAFF, Act, Role
from supportbot.agent.records import Gap, Resolved, Turn
from supportbot.agent.shop import OrderBrief
from supportbot.agent.tool import Fit
from supportbot.resolving import goods
from supportbot.resolving.calls import call_for, which_order
from supportbot.resolving.orders import Rank, meant_by

WITHDRAW = "withdraw_request"
RECENT_DAYS = 14
# The statuses that each request is likeliest to be about, best first.
ON_ITS_WAY: list[tuple[str, ...]] = [("failed_delivery",), ("shipping",), ("confirmed", "pending", "unknown")]
LIKELY: dict[str, list[tuple[str, ...]]] = {
    "hurry": ON_ITS_WAY,
    "redeliver": [("failed_delivery", "returning"), *ON_ITS_WAY[1:]],
    "schedule": [("failed_delivery", "shipping", "confirmed", "pending", "unknown")],
    "missing": [("delivered",), ("shipping", "failed_delivery")],
    "short": [("delivered",)],
    "hurt": [("delivered",)],
    "paid": [("pending", "confirmed", "shipping", "failed_delivery")],
    "overcharged": [("pending", "confirmed", "shipping", "failed_delivery", "delivered")],
    "invoice": [("pending", "confirmed", "shipping", "failed_delivery", "delivered")],
    "refund": [("cancelled", "returned", "returning"), ("delivered",)],
}
LOOKS_FIRST = ("hurry", "redeliver", "missing")  # where the parcel is, is half of the answer
# The tools whose requests each kind of "leave it as it is" takes back.
UNDONE = {"order": ("cancel_order", "change_items"), "address": ("change_address",), "goods": ("request_return",)}


def rank_for(act: Act) -> Rank:
    def rank(order: OrderBrief) -> int:
        tiers = LIKELY.get(act.name, [])
        tier = next((at for at, statuses in enumerate(tiers) if order.status in statuses), None)
        if tier is None:
            return Fit.NONE
        if not order.is_open and min(order.ages) > RECENT_DAYS and act.name != "refund":
            return Fit.NEAR
        is_likelier = order.is_held_up if act.name == "hurry" else act.name == "paid" and order.payment != "paid"
        return Fit.GOOD + len(tiers) - tier + len(tiers) * is_likelier

    return rank


def request(act: Act, turn: Turn) -> Iterator[Resolved]:
    """It is opened at once. Where the order is in doubt, it is added when the customer has said which."""
    rank, kind = rank_for(act), REQUEST_KINDS[act.name]
    meant = meant_by(act, turn, rank)
    if not (act.order or act.has(*POINTERS)):  # only an order that suits is taken for granted
        meant.sure = [order for order in meant.sure if rank(order) >= Fit.GOOD or order.code == turn.state.focus]
        if turn.state.asked == "order" and turn.state.task and turn.state.task.name in REQUEST_KINDS:
            meant.sure = []  # we have asked, and they have not said
    # The request's kind decides what to look at, so a stranger's code gets the answer that any lookup would.
    looks = LOOKUP in turn.tools and act.name in LOOKS_FIRST and turn.state.after not in ("track", "staff")
    for code in [*meant.strange, *(order.code for order in meant.sure or meant.either if looks)]:
        if LOOKUP in turn.tools:
            yield call_for(act, LOOKUP, turn, code)
    for order in meant.sure if act.name == "refund" and LOOKUP in turn.tools else ():
        if order.payment == "refunded":
            yield call_for(act, LOOKUP, turn, order.code, about="payment")
    if meant.unmatched and kind == "delivery" and not meant.sure and not turn.shop.is_guest:
        open_orders = [order for order in turn.shop.orders if rank(order) >= Fit.GOOD]
        if open_orders:
            yield which_order(act, LOOKUP if looks else STAFF, open_orders, meant.unmatched)
            return
    for code in [order.code for order in meant.sure] or [""]:
        yield call_for(act.but(order=code), STAFF, turn, code, kind=kind, message=act.words)
    if meant.either and not meant.sure and act.name in LIKELY:
        yield which_order(act, STAFF, meant.either)
    elif (
        turn.shop.is_guest
        and not (turn.shop.orders or meant.strange)
        and kind in ("delivery", "payment")
        and LOOKUP in turn.tools
    ):
        yield call_for(act, LOOKUP, turn)  # which asks for the code and phone


def withdrawal(act: Act, turn: Turn) -> Iterator[Resolved]:
    """Nothing where no open request fits. "Don't cancel" is then answered with the order's true status."""
    waiting = [each for each in turn.shop.requests if each.is_open and each.kind != "refund"]
    if act.name == "keep":
        waiting = [
            each
            for each in waiting
            if each.tool in UNDONE.get(act.kind, ()) or (each.tool in UNDONE["goods"] and act.has(Role.GOODS))
        ]
    if not waiting or WITHDRAW not in turn.tools:
        return
    codes = {each.code for each in waiting}
    meant = meant_by(act, turn, lambda order: Fit.GOOD if order.code in codes else Fit.NONE)
    is_elsewhere = act.name == "keep" and turn.state.focus not in codes
    if (act.order or act.has(*POINTERS)) and (meant.sure or meant.either or meant.strange or is_elsewhere):
        waiting = [each for each in waiting if each.code in [order.code for order in (*meant.sure, *meant.either)]]
    # One that changes something is the likelier, and of several the one just spoken of.
    waiting = [each for each in waiting if each.tool != STAFF] or waiting
    named = [(product, each) for each in waiting for product in each.products]
    by_goods = [
        each for text in act.texts(Role.GOODS) for each in goods.best(text, named, turn.likeness, is_among=True)
    ]
    waiting = by_goods or [each for each in waiting if each.tool in UNDONE.get(act.kind, ())] or waiting
    waiting = [each for each in waiting if each.code == turn.state.focus] or waiting
    orders = [order for order in turn.shop.orders if order.code in {each.code for each in waiting}]
    act = act.but(name="withdraw")
    if len(orders) > 1:
        yield which_order(act, WITHDRAW, orders)
    elif waiting:
        yield call_for(act.but(order=waiting[0].code or ""), WITHDRAW, turn, waiting[0].code, request=waiting[0].id)


def progress(act: Act, turn: Turn) -> Iterator[Resolved]:
    """What became of a request: its order's status says, unless it is about none."""
    requests = turn.shop.requests
    if act.has(*POINTERS) or turn.card:
        return
    if not requests:
        yield from [Gap("")] * (not turn.state.focus and not turn.shop.is_guest)
    elif codes := [each.code for each in requests if each.code and each.is_open][: thresholds.MAX_OPTIONS]:
        yield from (call_for(act, LOOKUP, turn, code, about="requests") for code in codes)
    elif requests[0].code or turn.state.focus:
        yield call_for(act, LOOKUP, turn, requests[0].code or turn.state.focus, about="requests")
    elif requests[0].is_open and STAFF in turn.tools:
        yield call_for(act.but(name="person"), STAFF, turn, kind=requests[0].kind)
