"""Which of their orders a customer means. Nothing else decides that."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from supportbot.agent.frame import DESCRIPTIONS, PLACES_IN_LIST, Act, Note, Role, Span
from supportbot.agent.records import Turn
from supportbot.agent.shop import LineBrief, OrderBrief
from supportbot.agent.tool import Fit
from supportbot.resolving import goods
from supportbot.resolving.numbers import count_in, days_ago
from supportbot.resolving.variants import choices_in

Rank = Callable[[OrderBrief], int]  # how well an order suits the request; a `Fit`, or higher
STATUSES = {
    Role.UNSENT: ("pending", "confirmed"),
    Role.SHIPPED: ("shipping", "failed_delivery"),
    Role.RECEIVED: ("delivered",),
}


@dataclass
class Meant:
    sure: list[OrderBrief] = field(default_factory=list)  # each of these is meant
    either: list[OrderBrief] = field(default_factory=list)  # one of these is
    strange: list[str] = field(default_factory=list)  # codes that are none of theirs
    unmatched: list[str] = field(default_factory=list)  # words that fit none of their orders


def title(line: LineBrief) -> str:
    return f"{line.product} {line.variant}".strip()


def lines_named(
    text: str, orders: Sequence[OrderBrief], turn: Turn, *, is_among: bool = False
) -> list[tuple[OrderBrief, LineBrief]]:
    """A variant's words count only where they were typed: "áo đen"."""
    held = [(order, line) for order in orders for line in order.lines]
    if not any(goods.overlap(text, line.product) == 1 for _, line in held) and (
        with_variant := [pair for pair in held if goods.overlap(text, title(pair[1])) == 1]
    ):
        return with_variant
    return goods.best(text, [(pair[1].product, pair) for pair in held], turn.likeness, is_among=is_among)


def holding(text: str, turn: Turn) -> list[OrderBrief]:
    """Older orders are searched only where no recent one has the very words."""
    orders = list(turn.shop.orders)
    if not any(goods.overlap(text, title(line)) == 1 for order in orders for line in order.lines):
        orders += turn.shop.older_orders
    return unique([order for order, _ in lines_named(text, orders, turn)])


def unique(orders: Sequence[OrderBrief]) -> list[OrderBrief]:
    return list({order.code: order for order in orders}.values())


def top(orders: Sequence[OrderBrief], rank: Rank) -> list[OrderBrief]:
    best = max(map(rank, orders), default=0)
    return [order for order in orders if rank(order) == best]


def described(span: Span, orders: list[OrderBrief], turn: Turn, rank: Rank) -> list[OrderBrief]:
    if span.role in STATUSES:
        return [order for order in orders if order.status in STATUSES[span.role]]
    if span.role in PLACES_IN_LIST:
        at, codes = PLACES_IN_LIST.index(span.role), turn.state.listed
        return [order for order in orders if not codes or order.code in codes[at : at + 1]]
    if span.role == Role.WHEN:
        days = days_ago(span.text, turn.shop.today)
        return [order for order in orders if days is None or any(age in days for age in order.ages)]
    suitable = [order for order in orders if rank(order) > Fit.NONE] or orders
    return suitable[:1] if span.role == Role.NEWEST else top(suitable, rank)[-1:]


def narrowed(spans: Sequence[Span], orders: list[OrderBrief], turn: Turn, rank: Rank) -> list[OrderBrief]:
    for span in sorted(
        (span for span in spans if span.role in DESCRIPTIONS), key=lambda s: s.role in (Role.NEWEST, Role.OLDEST)
    ):
        orders = described(span, orders, turn, rank)
    return orders


def spared_by(act: Act, turn: Turn, rank: Rank) -> tuple[dict[str, list[LineBrief]], list[str]]:
    """For each order, the lines to leave alone, or none for all of it. Then the words that fit no order."""
    spared: dict[str, list[LineBrief]] = {}
    unmatched = []
    for span in act.spared:
        if span.role == Role.CODE:
            spared[span.text] = []
            unmatched += [span.text] * (turn.shop.order(span.text) is None)
        elif span.role in (Role.GOODS, Role.ORDER):
            found = lines_named(span.text, turn.shop.orders, turn)
            unmatched += [span.text] * (not found)
            for order, line in kept_of(found, act, turn):
                lines = [*spared.get(order.code, []), line]
                spared[order.code] = [] if span.role == Role.ORDER or set(lines) >= set(order.lines) else lines
    if not (spared or unmatched) and (words := [span.text for span in act.spared if span.role in DESCRIPTIONS]):
        found_orders = narrowed(act.spared, list(turn.shop.orders), turn, rank)
        spared = {order.code: [] for order in found_orders if len(found_orders) < len(turn.shop.orders)}
        unmatched = words[:1] * (len(found_orders) == len(turn.shop.orders) > 1)
    return spared, unmatched


def kept_of(found: list[tuple[OrderBrief, LineBrief]], act: Act, turn: Turn) -> list[tuple[OrderBrief, LineBrief]]:
    """Where only some goods are to be left alone, a variant or a number beside them says which and how many."""
    if sum(span.role == Role.GOODS for span in act.spared) != 1:
        return found
    for span in act.spared:
        if span.role in (Role.OLD, Role.VARIANT):
            found = [pair for pair in found if choices_in(span.text, [pair[1].variant], turn.likeness)] or found
        elif span.role in (Role.COUNT, Role.TOTAL) and (count := count_in(span.text)):
            found = [(order, replace(line, quantity=min(count, line.quantity))) for order, line in found]
    return found


def meant_by(act: Act, turn: Turn, rank: Rank, *, by_goods: bool = True) -> Meant:
    """`by_goods` is false where the goods named are not yet in any order."""
    spared, strangers = spared_by(act, turn, rank)
    if act.order:
        found = by_codes([act.order], turn)
    else:
        found = by_codes(act.texts(Role.CODE), turn)
        names = act.texts(Role.ORDER)
        # In a change, goods beside a code or an order's name are a part of that order.
        if by_goods and not (
            turn.is_change(act.name) and (names or act.has(Role.CODE)) and not (names and act.has(Role.ALL))
        ):
            names += act.texts(Role.GOODS)
        if turn.shop.orders and not any(order.lines for order in turn.shop.orders):
            names = []  # what their orders hold is unknown, or not theirs to see
        if not (turn.is_change(act.name) and act.has(Role.CODE) and len(names) == 1 and not act.has(Role.ALL)):
            by_names(names, act, turn, rank, found)
        elif (named := holding(names[0], turn)) and found.sure and not any(order in named for order in found.sure):
            found = Meant(either=[*found.sure, *named])  # the code and the name are of two orders
        has_told_otherwise = found.unmatched and turn.state.asked == "order" and act.has(*DESCRIPTIONS)
        if has_told_otherwise or not (names or act.has(Role.CODE)):
            found = by_description(act, spared, turn, rank)
    found.sure = [order for order in unique(found.sure) if spared.get(order.code) != []]
    found.either = [order for order in found.either if spared.get(order.code) != []]
    found.strange = [code for code in found.strange if code not in spared]
    if len(found.either) == 1 and spared and not found.sure:
        found.sure, found.either = found.either, []
    if strangers and not (
        act.order or act.has(Role.CODE, Role.GOODS, Role.ORDER)
    ):  # what was to be left alone may be in any of them
        return Meant(either=unique([*found.sure, *found.either]), unmatched=strangers)
    return found


def by_codes(codes: Sequence[str], turn: Turn) -> Meant:
    orders = {code: turn.shop.order(code) for code in codes}
    return Meant([order for order in orders.values() if order], strange=[code for code in orders if not orders[code]])


def by_names(names: Sequence[str], act: Act, turn: Turn, rank: Rank, found: Meant) -> None:
    groups = {name: holding(name, turn) for name in names}
    shared = [order for order in next(iter(groups.values()), []) if all(order in each for each in groups.values())]
    for name, orders in groups.items():
        if not orders:
            found.unmatched.append(name)
        elif not any(order in found.sure for order in orders):
            orders = shared or orders
            orders = top(narrowed(act.spans, orders, turn, rank) or orders, rank)
            orders = [
                order for order in orders if order.code == turn.state.focus and not act.has(Role.ALL, Role.OTHER)
            ] or orders
            # Where all of them would be refused, the newest is the one to say so of.
            is_sure = len(orders) == 1 or act.has(Role.ALL) or rank(orders[0]) < Fit.GOOD
            found.sure += orders[: None if act.has(Role.ALL) else 1] if is_sure else []
            found.either += [] if is_sure else orders
    found.either = [order for order in unique(found.either) if order not in found.sure]


def by_description(act: Act, spared: dict[str, list[LineBrief]], turn: Turn, rank: Rank) -> Meant:
    state, orders = turn.state, [order for order in turn.shop.orders if spared.get(order.code) != []]
    if in_part := [order for order in orders if order.code in spared and rank(order) >= Fit.GOOD]:
        return one_of(in_part)  # "keep the lamp, drop the rest"
    if act.has(Role.OTHER) and not spared:
        others = [order for order in orders if order.code != state.focus]
        orders = [order for order in others if order.code in state.listed and rank(order) >= Fit.GOOD] or others
        if state.task and state.task.has(Role.ALL) and all(rank(order) < Fit.GOOD for order in orders):
            orders = [order for order in turn.shop.orders if order.code == state.focus]  # it is on the card already
    fitting = narrowed(act.spans, orders, turn, rank)
    if orders and not fitting:
        return Meant(unmatched=act.texts(*DESCRIPTIONS)[:1])
    best = top(fitting, rank)
    suits = bool(best) and rank(best[0]) >= Fit.GOOD
    if act.has(Role.ALL):
        return Meant([order for order in fitting if rank(order) >= Fit.GOOD] or best[:1])
    if (
        len(fitting) == len(orders)
        and not (act.has(Role.OTHER) or Note.NO_FOCUS in act.notes)
        and state.focus not in spared
        and (focus := turn.shop.order(state.focus))
    ):
        # After a look at a parcel on its way, "cancel it" means that one. It may also mean the one that can be.
        return Meant([focus]) if rank(focus) > Fit.NONE or not suits else Meant(either=[*best, focus])
    return one_of(best if suits else best[:1])


def one_of(orders: list[OrderBrief]) -> Meant:
    return Meant(orders) if len(orders) == 1 else Meant(either=orders)
