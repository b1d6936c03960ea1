"""Resolve a request to change an order. It becomes a call only once every span is accounted for."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict

from supportbot.agent.frame import ITEMS, POINTERS, RETURNS, STAFF, Act, Role, tool_of
from supportbot.agent.records import Question, Ready, Resolved, Turn
from supportbot.agent.shop import LineBrief, OrderBrief
from supportbot.agent.tool import Fit, Json
from supportbot.resolving import addresses
from supportbot.resolving.calls import call_for, completed, which_order
from supportbot.resolving.items import Items, Unsettled
from supportbot.resolving.orders import Meant, lines_named, meant_by, spared_by, top


def change(act: Act, turn: Turn) -> Iterator[Resolved]:
    def rank(order: OrderBrief) -> int:
        return turn.shop.fit(RETURNS if has_tried_it else tool_for(act, order, turn), order.code)

    has_tried_it = (act.name, act.kind) == ("swap", "received") and act.has(Role.REASON, Role.WHEN, Role.RECEIVED)
    has_tried_it &= any(order.status == "delivered" for order in turn.shop.orders) and not act.has(
        Role.GOODS, Role.ORDER
    )
    if has_tried_it and not any(rank(order) for order in meant_by(act, turn, rank).sure):
        act = act.replacing([Role.WHEN])  # the day fits only an order that they cannot have had
    meant, tool = meant_by(act, turn, rank, by_goods=act.name != "add"), tool_for(act, None, turn)
    if meant.either and not meant.unmatched:
        meant = by_what_is_wanted(act, meant, turn)
    if act.kind == "beside" and not (meant.sure or meant.either):
        return
    yield from (call_for(act, tool, turn, code) for code in meant.strange)
    if meant.unmatched and not turn.shop.orders:
        meant = Meant()
    if meant.unmatched:
        suitable = [order for order in turn.shop.orders if rank(order) >= Fit.GOOD]
        if suitable or act.name != "fault":
            yield which_order(act, tool, meant.either or suitable, meant.unmatched)
            return
    spared = spared_by(act, turn, rank)[0]
    for order in meant.sure:
        own = only_of(order, act, turn) if len(meant.sure) + len(meant.either) > 1 else act
        try:
            yield from on_order(own.but(order=order.code), order, spared.get(order.code, []), turn)
        except Unsettled as unsettled:
            yield unsettled.question
    if meant.either:
        rest = [
            span
            for span in act.spans
            if span.role not in (Role.GOODS, Role.ORDER, Role.CODE)
            or not meant.sure
            or lines_named(span.text, meant.either, turn)
        ]
        yield which_order(act.but(spans=rest), tool, meant.either)
    elif not (meant.sure or meant.strange or spared):
        if act.name != "fault" or turn.shop.is_guest:
            yield call_for(act, tool, turn)  # the tool says why there is none
        elif STAFF in turn.tools:
            yield complaint(act, turn)


def tool_for(act: Act, order: OrderBrief | None, turn: Turn) -> str:
    """Another size is a change while the order is here, and an exchange once it has arrived."""
    is_plain = order is not None and order.status in ("delivered", "pending", "confirmed")
    has_arrived = order.status == "delivered" if order and is_plain else act.kind != "unsent"
    return RETURNS if act.name == "swap" and has_arrived and RETURNS in turn.tools else tool_of(act.name)


def by_what_is_wanted(act: Act, meant: Meant, turn: Turn) -> Meant:
    """Of several orders, only one may hold the goods to add to, or any that come in the variant asked for."""

    def suits(order: OrderBrief) -> int:
        if act.name == "add":
            return any(lines_named(text, [order], turn) for text in act.texts(Role.GOODS))
        items = Items(act, ITEMS, order, [], turn)
        return any(items.fitting(act, line.product, line.variant) for line in order.lines)

    if act.name != "add" and not (act.name == "swap" and act.has(Role.VARIANT)):
        return meant
    orders = top(meant.either, suits)
    return (
        Meant(meant.sure + orders, strange=meant.strange)
        if len(orders) == 1
        else Meant(meant.sure, orders, meant.strange)
    )


def only_of(order: OrderBrief, act: Act, turn: Turn) -> Act:
    """Without the goods that belong to the other orders named."""

    def is_own(text: str) -> bool:
        return any(each == order for each, _ in lines_named(text, turn.shop.orders, turn))

    return act.but(spans=[span for span in act.spans if span.role not in (Role.GOODS, Role.ORDER) or is_own(span.text)])


def on_order(act: Act, order: OrderBrief, spared: list[LineBrief], turn: Turn) -> Iterator[Ready | Question]:
    tool = tool_for(act, order, turn)
    if act.name == "recipient" and (values := recipient(act, order)) == {} and act.kind == "beside":
        return  # the phone only said who is asking
    if turn.shop.fit(tool, order.code) != Fit.GOOD:  # nothing is asked for a call that will be refused anyway
        yield call_for(act, tool, turn, order.code)
        if act.name == "fault" and order.status == "delivered" and STAFF in turn.tools:
            yield complaint(act, turn)
        return
    items = Items(act, tool, order, spared, turn)
    is_partial = act.spared or act.has(Role.COUNT, Role.TOTAL) or (act.has(Role.GOODS) and not order.has_one_line)
    match act.name:
        case "address":
            yield address(act, order, turn)
        case "recipient":
            if not values or (act.kind == "both" and turn.state.asked == "recipient" and "phone" not in values):
                yield Question(act, tool, "phone" if values or act.kind == "phone" else "recipient")
            else:
                yield call_for(act, tool, turn, order.code, **values)
        case "cancel" | "swap" | "add" if not order.lines and (act.name != "cancel" or is_partial):
            yield call_for(
                act, STAFF, turn, order.code, kind="person"
            )  # what it holds is unknown, or not theirs to see
        case "cancel":
            taken = items.taken()
            is_all = Counter(taken) == Counter(order.lines)
            yield (
                call_for(act, tool, turn, order.code)
                if is_all
                else call_for(act, ITEMS, turn, order.code, remove=listed(taken))
            )
        case "add":
            yield call_for(act, tool, turn, order.code, add=listed(items.added()))
        case "swap" if tool == ITEMS:
            going, coming = (tally(side) for side in zip(*items.swaps(), strict=True))
            yield call_for(act, tool, turn, order.code, remove=untally(going - coming), add=untally(coming - going))
        case "swap":
            old, new = zip(*items.swaps(), strict=True)
            yield call_for(
                act,
                tool,
                turn,
                order.code,
                reason=reason(act) or act.words,
                items=listed(old),
                exchange_for=listed(new),
            )
        case "return" | "fault":
            why = reason(act) or (act.words if act.name == "fault" else "")
            yield completed(call_for(act, tool, turn, order.code, items=listed(items.taken()), reason=why), turn)
        case _:
            yield completed(call_for(act, tool, turn, order.code), turn)


def address(act: Act, order: OrderBrief, turn: Turn) -> Ready | Question:
    tool = tool_of(act.name)
    whole = addresses.joined(act.spans, order.address) if act.has(Role.ADDRESS) else None
    if whole is None or whole == order.address:
        return Question(act.replacing([Role.ADDRESS, Role.OLD]), tool, "address")
    if not addresses.is_whole(whole) and not (
        order.address and order.address.split(",")[-1] in whole and not addresses.is_whole(order.address)
    ):
        return Question(act, tool, "address", so_far=whole)
    return completed(call_for(act, tool, turn, order.code, address=whole), turn)


def recipient(act: Act, order: OrderBrief) -> Json:
    """The name and phone that are new."""
    phones = [phone for phone in act.texts(Role.PHONE) if not order.phone.endswith(last_digits(phone))]
    names = [name for name in act.texts(Role.NAME) if name.casefold() != order.recipient.casefold()]
    values = {"recipient": max(names, key=len, default=""), "phone": next(reversed(phones), "")}
    return {name: value for name, value in values.items() if value}


def last_digits(phone: str) -> str:
    return "".join(filter(str.isdigit, phone))[-9:]


def complaint(act: Act, turn: Turn) -> Ready:
    return call_for(
        act.replacing(POINTERS).but(name="angry"), STAFF, turn, act.order, kind="complaint", message=act.words
    )


def reason(act: Act) -> str:
    return ", ".join(dict.fromkeys(act.texts(Role.REASON))).replace("\n", ", ")


def listed(lines: Iterable[LineBrief]) -> list[Json]:
    return [asdict(line) for line in lines]


def tally(lines: Iterable[LineBrief]) -> Counter[tuple[str, str]]:
    return sum((Counter({(line.product, line.variant): line.quantity}) for line in lines), Counter())


def untally(counts: Counter[tuple[str, str]]) -> list[Json]:
    return listed(LineBrief(*names, quantity) for names, quantity in counts.items())
