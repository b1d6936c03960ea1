"""From an act to its calls, or to the question that must be answered first."""

from collections.abc import Iterator, Sequence

from supportbot.agent.frame import LOOKUP, REQUEST_KINDS, STAFF, Act, Note, Role, tool_of
from supportbot.agent.records import Gap, Ready, Resolved, Turn
from supportbot.agent.shop import OrderBrief
from supportbot.agent.tool import Fit
from supportbot.resolving import changes, requests
from supportbot.resolving.calls import call_for, completed, with_own_arguments
from supportbot.resolving.numbers import LEAST_AMOUNT, amount_in
from supportbot.resolving.orders import Meant, meant_by, top
from supportbot.resolving.places import destination


def resolve(act: Act, turn: Turn) -> Sequence[Resolved]:
    return [with_own_arguments(part, turn) if isinstance(part, Ready) else part for part in parts_of(act, turn)]


def parts_of(act: Act, turn: Turn) -> Sequence[Resolved]:
    tool = tool_of(act.name)
    if act.name in ("keep", "withdraw"):
        return list(requests.withdrawal(act, turn)) or list(
            lookup(act.but(name="track").noting(Note.STILL_WANTED), turn)
        )
    if act.name in REQUEST_KINDS:
        return list(requests.request(act, turn))
    if act.name == "progress":
        found = list(requests.progress(act, turn))
        return found if any(isinstance(each, Ready) for each in found) else [*found, *lookup(act, turn)]
    if act.name == "fee":
        return [fee(act, turn)]
    if (act.name, act.kind) == ("policy", "delivery_area") and tool_of("fee") in turn.tools and destination(act.words):
        return [
            call_for(act, tool, turn),
            fee(act.but(name="fee"), turn),
        ]  # whoever asks "there?" also asks "how much?"
    if turn.tools[tool].order_argument:
        return list(changes.change(act, turn) if turn.is_change(act.name) else lookup(act, turn))
    return [completed(call_for(act, tool, turn), turn)]


def lookup(act: Act, turn: Turn) -> Iterator[Resolved]:
    """A read shows every order that may be meant, and asks nothing."""
    if (tool := tool_of(act.name)) not in turn.tools:
        return

    def rank(order: OrderBrief) -> int:
        has_request = act.name == "progress" and any(each.code == order.code for each in turn.shop.requests)
        return turn.shop.fit(tool, order.code) + 2 * has_request

    meant = meant_by(act, turn, rank)
    if turn.shop.orders:
        yield from map(Gap, meant.unmatched)
    if not (meant.sure or meant.either or meant.strange):
        best = top(turn.shop.orders, rank)
        meant = Meant(best if best and rank(best[0]) >= Fit.GOOD else best[:1])
    orders = [*meant.sure, *meant.either]
    about = {"due": "payment", "progress": "requests"}.get(act.name)
    codes = [*(order.code for order in orders), *meant.strange]
    typed = act.texts(Role.CODE)
    for code in sorted(codes, key=lambda code: typed.index(code) if code in typed else len(typed)) or [""]:
        ready = call_for(act, tool, turn, code, about=about)
        yield completed(ready, turn) if code else ready
    if tool == LOOKUP and STAFF in turn.tools:
        is_named = act.has(Role.CODE, Role.GOODS, Role.ORDER) and not meant.unmatched
        for order in orders:
            if needs_chasing(order, act, is_named=is_named and order in meant.sure):
                chase = act.but(name="hurry", order=order.code)
                yield call_for(chase, STAFF, turn, order.code, kind="delivery", message=act.words)


def needs_chasing(order: OrderBrief, act: Act, *, is_named: bool) -> bool:
    if act.name == "late":  # whoever still waits for an order that is marked as delivered has not had it
        return order.is_held_up or (is_named and order.status == "delivered")
    return Note.STILL_WANTED in act.notes and is_named and order.status == "failed_delivery"


def fee(act: Act, turn: Turn) -> Ready:
    place = destination(", ".join(act.texts(Role.ADDRESS))) or destination(act.words)
    amounts = act.texts(Role.AMOUNT, Role.UNDER)
    subtotal = amount_in(amounts[-1] if amounts else act.words)
    if amounts and subtotal is None and amounts[-1].isdigit() and 1000 * int(amounts[-1]) >= LEAST_AMOUNT:
        subtotal = 1000 * int(amounts[-1])  # "đơn 350"
    if subtotal and act.texts(Role.UNDER) == amounts[-1:] != []:
        subtotal -= 1
    return call_for(act, tool_of(act.name), turn, province=place and place.name, subtotal=subtotal)
