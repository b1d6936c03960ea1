"""Make a call of an act, by its tool's schema. A shop's tool that replaces a built-in one gets what it declares."""

from collections.abc import Sequence
from typing import Any

from supportbot.agent import thresholds
from supportbot.agent.frame import Act, Role
from supportbot.agent.records import Call, Question, Ready, Turn
from supportbot.agent.shop import OrderBrief
from supportbot.resolving import arguments


def call_for(act: Act, tool: str, turn: Turn, code: str | None = None, **values: Any) -> Ready:
    spec = turn.tools[tool]
    code = code if spec.order_argument else next(iter(act.texts(Role.CODE)), None)
    args = ({spec.order_argument or "madon": code} if code else {}) | arguments.found_in(act, spec)
    args |= {name: value for name, value in values.items() if value not in (None, "", [])} | act.args
    known = {argument.name for argument in spec.arguments}
    return Ready(act, Call(tool=tool, args={name: args[name] for name in args if name in known}, id=act.call_id))


def completed(ready: Ready, turn: Turn) -> Ready | Question:
    missing = turn.tools[ready.call.tool].missing(ready.call.args)
    return Question(ready.act, ready.call.tool, missing[0]) if missing else ready


def with_own_arguments(ready: Ready, turn: Turn) -> Ready | Question:
    """Those that a shop's namesake of a built-in tool adds."""
    spec = turn.tools[ready.call.tool]
    missing = [
        each.name for each in spec.arguments if each.source is None and each.name in spec.missing(ready.call.args)
    ]
    return Question(ready.act, spec.name, missing[0]) if missing else ready


def which_order(act: Act, tool: str, orders: Sequence[OrderBrief], unmatched: Sequence[str] = ()) -> Question:
    options = [(label(order), act.but(order=order.code)) for order in orders[: thresholds.MAX_CHOICES]]
    base = act.replacing([Role.ORDER]) if unmatched else act
    return Question(base.but(order=""), tool, "order", options, ", ".join(unmatched))


def label(order: OrderBrief) -> str:
    products = ", ".join(line.product for line in order.lines[:2])[:60]
    return f"{order.code} · {products}".strip(" ·")
