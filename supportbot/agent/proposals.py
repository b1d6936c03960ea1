"""A chat model's calls: catch what it made up, and turn the rest into acts, to go the way of the fast planner's."""

from collections.abc import Iterator, Sequence
from typing import Any

from supportbot.agent.frame import (
    ON_GOODS,
    POINTERS,
    REQUEST_KINDS,
    SENDING_BACK,
    STAFF,
    SUPPLYING,
    TOOLS,
    Act,
    Role,
    Span,
    act_of,
    tool_of,
)
from supportbot.agent.merging import ITEM_VALUES
from supportbot.agent.records import Call, Turn
from supportbot.agent.tool import Source

ROLES = {"address": Role.ADDRESS, "recipient": Role.NAME, "phone": Role.PHONE, "reason": Role.REASON}
# The role of a product, of its variant and of its quantity, in each list of goods.
TAKEN, GIVEN = (Role.GOODS, Role.OLD, Role.COUNT), (Role.INSTEAD, Role.VARIANT, Role.TOTAL)
LISTS = {"remove": TAKEN, "items": TAKEN, "add": GIVEN, "exchange_for": GIVEN}


def mistake_in(call: Call, turn: Turn) -> str | None:
    """An error that tells the planner how to do better."""
    spec = turn.tools.get(call.tool)
    if spec is None:
        return f"There is no such tool. The tools are: {', '.join(turn.tools)}."
    if call.is_garbled:
        return "The arguments must be one JSON object."
    names = [argument.name for argument in spec.arguments]
    if call.args.keys() - set(names):
        return f"The arguments of {spec.name} are: {', '.join(names) or 'none'}."
    for name in call.args.keys() & spec.named(Source.ORDER):
        if call.args[name] not in known_codes(turn):
            return f"Leave {name} out, or use a code that the customer typed or owns."
    for name in call.args.keys() & spec.named(Source.QUOTE):
        value = call.args[name]
        if not (isinstance(value, str) and any(value in text for text in things_typed(turn))):
            return f"Leave {name} out, or copy it exactly from the customer's message."
    for name in call.args.keys() & spec.named(Source.SHOP) & LISTS.keys():
        goods = call.args[name]
        if not (isinstance(goods, list) and all(isinstance(each, dict) and "product" in each for each in goods)):
            return f"{name} must be a list of objects, each with a product."
    return None


def known_codes(turn: Turn) -> Iterator[str]:
    yield from (order.code for order in turn.shop.orders)
    yield from filter(None, [turn.state.focus])
    for text in things_typed(turn):
        yield from (mention.code for mention in turn.shop.mentions(text))


def things_typed(turn: Turn) -> Iterator[str]:
    """Lazily, because the history costs a query."""
    yield turn.text
    yield from (act.words for act in (turn.state.task, *turn.state.queued) if act)
    yield from (said for said, _ in turn.history())


def as_act(call: Call, turn: Turn) -> Act:
    spec, name = turn.tools[call.tool], act_of(call.tool)
    args, spans = dict(call.args), list[Span]()
    if spec.order_argument and (code := args.pop(spec.order_argument, None)):
        spans.append(Span(role=Role.CODE, text=code))
    if call.tool in TOOLS.values():
        spans += [Span(role=ROLES[key], text=str(args.pop(key))) for key in ROLES if key in args]
        lists = {key: args.pop(key) for key in LISTS if key in spec.named(Source.SHOP) and args.get(key)}
        if lists.keys() == {"add"}:
            name, spans = "add", [*spans, *goods_spans(lists["add"], (Role.GOODS, Role.VARIANT, Role.COUNT))]
        else:
            name = "swap" if lists.keys() & {"add", "exchange_for"} else "cancel" if "remove" in lists else name
            spans += [span for key, goods in lists.items() for span in goods_spans(goods, LISTS[key])]
    if call.tool == STAFF:
        name = next((act for act, kind in REQUEST_KINDS.items() if kind == args.get("kind")), name)
    # A fee's place and amount are taken as the model gives them. Code works out the rest.
    rest = {key: value for key, value in args.items() if key not in spec.named(Source.SHOP) or name == "fee"}
    return Act(name=name, words=turn.text, spans=spans, args=rest, call_id=call.id)


def goods_spans(goods: list[dict[str, Any]], roles: Sequence[Role]) -> Iterator[Span]:
    for each in goods:
        values = (each.get(key) for key in ("product", "variant", "quantity"))
        yield from (Span(role=role, text=str(value)) for role, value in zip(roles, values, strict=True) if value)


def with_reading(proposed: Act, reading: Sequence[Act], turn: Turn) -> Act:
    """A change must account for every span, whoever proposes it: what the model left out is added to its act.

    Where both have an address or say what to do with goods, the customer's words count. So they do for which order.
    """
    if not reading:
        return proposed
    related = [act for act in reading if is_related(act.name, proposed.name) or act.name in SUPPLYING]
    codes = proposed.texts(Role.CODE)
    read = next((act for act in related if {*codes} & {*act.texts(Role.CODE)}), next(iter(related), None))
    typed = {mention.code for mention in turn.shop.mentions(turn.text)}
    is_pointed_at = {*codes} & typed or (codes == [turn.state.focus] and not (read and read.has(*POINTERS)))
    own = proposed.replacing([Role.CODE] * (turn.is_change(proposed.name) and not is_pointed_at))
    if read is None or proposed.name not in TOOLS:
        return own if proposed.name in TOOLS else proposed
    own = own.replacing([Role.ADDRESS] * read.has(Role.ADDRESS) + [Role.GOODS, *ITEM_VALUES] * read.has(*ITEM_VALUES))
    added = [span for span in read.spans if not own.has(span.role)]
    is_vague = (
        read.name in TOOLS
        and not own.has(*ITEM_VALUES)
        and not (proposed.name in REQUEST_KINDS and proposed.name != "person")
    )
    name = read.name if is_vague else proposed.name
    return own.but(name=name, spans=[*own.spans, *added], words=read.words, kind=read.kind)


def is_related(first: str, second: str) -> bool:
    """Code chooses among the tools for goods, by what the order holds and where it is."""
    return tool_of(first) == tool_of(second) or any({first, second} <= group for group in (SENDING_BACK, ON_GOODS))
