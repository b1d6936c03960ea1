"""Check, run and log calls."""

import json
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from django.db import InterfaceError, OperationalError
from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from orders.codes import code_key
from supportbot.agent.records import Call, Plan, Step
from supportbot.agent.results import trimmed
from supportbot.agent.tool import Json, Outcome, Refusal
from supportbot.chat.models import Message, ToolCall
from supportbot.tools.base import Tool
from supportbot.tools.context import Context
from supportbot.tools.registry import Toolbox

logger = logging.getLogger(__name__)

# These are not a tool's fault: the turn is abandoned, and recovered once the database is back.
DATABASE_AWAY = (OperationalError, InterfaceError)


def attempt(tool: Tool[Any], action: Callable[[Any, Context], Json], args: Json, context: Context) -> ToolCall:
    """Run the tool's `run` or `apply` on untrusted arguments. What came of it is an unsaved row of the log."""
    started, note = time.perf_counter(), ""
    try:
        tool.screen(args, context)
        outcome, result = validated(tool, action, args, context)
    except Refusal as refusal:
        outcome, result, note = refusal.outcome, refusal.facts, refusal.note
    except DATABASE_AWAY:
        raise
    except Exception as error:
        logger.exception("tool %s failed", tool.name)
        outcome, result, note = Outcome.ERROR, {"reason": "failed"}, type(error).__name__
    return ToolCall(
        tool=tool.name,
        args=storable(args),
        order_key=order_key(tool, args),
        result=storable(trimmed(result) if tool.shows_everything else result),
        outcome=outcome,
        note=note,
        duration_ms=round((time.perf_counter() - started) * 1000, 3),
    )


def validated(
    tool: Tool[Any], action: Callable[[Any, Context], Json], args: Json, context: Context
) -> tuple[str, Json]:
    try:
        arguments = tool.arguments.model_validate(args)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
        return Outcome.INVALID, {"error": "; ".join(faults)}
    return Outcome.OK, to_jsonable_python(action(arguments, context))


def order_key(tool: Tool[Any] | None, args: Json) -> str:
    name = tool.spec.order_argument if tool else None
    return code_key(str(args.get(name, "")))[:64] if name else ""


def storable(value: object) -> Any:
    """PostgreSQL's JSON takes neither NUL nor NaN, and a planner or a tool can produce both."""
    text = json.dumps(to_jsonable_python(value, inf_nan_mode="null", fallback=str))
    return json.loads(text.replace("\\\\", "\\u005c").replace("\\u0000", ""), parse_constant=lambda _: None)


@dataclass
class TurnRunner:
    """Runs the calls of one turn. It never applies a change: it only describes one, for a card."""

    tools: Toolbox
    context: Context
    message: Message | None = None  # None for a dry run, which logs nothing
    logged: list[ToolCall] = field(default_factory=list)  # holds an earlier attempt's calls when a turn is recovered
    announce: Callable[[str], None] = lambda activity: None

    def run(self, call: Call, plan: Plan) -> Step:
        tool = self.tools[call.tool]
        for row in self.logged:
            earlier = Step(call, Outcome(row.outcome), row.result)
            if (row.tool, row.args) == (call.tool, call.args) and not earlier.is_planners_mistake:
                return earlier
        self.announce(tool.title)
        row = attempt(tool, tool.run, call.args, self.context)
        if tool.spec.changes and row.outcome == Outcome.OK:
            row.outcome = Outcome.NEEDS_CONFIRMATION
        return self.log(call, plan, row)

    def reject(self, call: Call, plan: Plan, error: str) -> Step:
        outcome = Outcome.INVALID if call.tool in self.tools else Outcome.ERROR
        name, args = storable(call.tool)[:100], storable(call.args)
        return self.log(
            call, plan, ToolCall(tool=name, args=args, result={"error": error}, outcome=outcome, duration_ms=0)
        )

    def log(self, call: Call, plan: Plan, row: ToolCall) -> Step:
        row.planner, row.model, row.position = plan.planner, plan.model[-200:], len(self.logged)
        self.logged.append(row)
        if self.message:
            row.message, row.conversation, row.customer = self.message, self.message.conversation, self.context.customer
            row.save()
        # As it was logged, since the reply that repeats it must be storable too.
        return Step(call.model_copy(update={"tool": row.tool, "args": row.args}), Outcome(row.outcome), row.result)
