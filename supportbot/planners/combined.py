"""The planners working together, as SUPPORTBOT_PLANNER says."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

from supportbot.agent import thresholds
from supportbot.agent.frame import (
    HOLDING_BACK,
    OUT_OF_SCOPE,
    SMALL_TALK,
    SUPPLYING,
    TOOLS,
    Act,
    Role,
    act_of,
    is_own,
    tool_of,
)
from supportbot.agent.proposals import is_related
from supportbot.agent.records import Answer, Call, Plan, Round, Turn
from supportbot.agent.sureness import is_sure
from supportbot.agent.tool import Source
from supportbot.planners.errors import ModelUnavailable
from supportbot.planners.model.planner import ModelPlanner
from supportbot.planners.model.protocol import ChatModel
from supportbot.planners.model.wording import reworded
from supportbot.resolving.arguments import answer_to, is_named

if TYPE_CHECKING:
    from supportbot.planners.fast.planner import FastPlanner

logger = logging.getLogger(__name__)

T = TypeVar("T")

# These mean nothing without the conversation, which a local model does not see.
FOLLOW_UPS = (*SUPPLYING, "yes", "no", "ack", "never_mind", "keep", "withdraw", "press", "story")


@dataclass
class CombinedPlanner:
    mode: str
    fast: "FastPlanner"
    model: ChatModel | None = None
    words_replies: bool = False

    def plan(self, turn: Turn, rounds: Sequence[Round]) -> Plan:
        if not turn.text:  # a cue to go on, though no change may start while another is in hand
            due = [act for act in turn.state.queued if not (turn.state.task and turn.is_change(act.name))]
            return Plan(due, is_settled=True)
        if choice := turn.state.picked(turn.text):
            return Plan([choice.act.but(chance=1)], is_settled=True)
        read = self.fast.plan(turn)
        if rounds:
            return self.model_plan(turn, rounds, [*turn.tools], read) or Plan()
        if own_answer := answer_for_own_tool(read, turn):
            return own_answer
        if self.mode == "model":
            return self.model_alone(turn, read)
        return (self.mode == "auto" and (self.for_own_tools(turn, read) or self.second_opinion(turn, read))) or read

    def model_plan(self, turn: Turn, rounds: Sequence[Round], shortlist: Sequence[str], read: Plan) -> Plan | None:
        """A change that nobody asked for is not made: at most it gets a button."""
        codes = [code for act in read.acts if act.name != "keep" for code in act.texts(Role.CODE)]
        if (plan := self.consult(lambda planner: planner.plan(turn, rounds, shortlist, codes))) is None:
            return None
        calls = [
            call for call in plan.calls if not turn.is_change(act_of(call.tool)) or self.is_asked_for(call, turn, read)
        ]
        offered = [read.options[0].but(name=act_of(call.tool)) for call in plan.calls if call not in calls]
        held_back = [act for act in read.acts if act.name in HOLDING_BACK and not rounds]
        if not (calls or held_back or rounds):
            unread = Act(name="unclear" if offered else "other", words=turn.text)
            held_back = [act for act in read.acts if act.name in (*SMALL_TALK, *FOLLOW_UPS)][:1] or [unread]
        return replace(plan, calls=calls, acts=held_back, reading=read.acts, options=[*offered, *read.options])

    def is_asked_for(self, call: Call, turn: Turn, read: Plan) -> bool:
        name, task = act_of(call.tool), turn.state.task
        if task and is_related(task.name, name) and any(act.name in (*SUPPLYING, task.name) for act in read.acts):
            return True
        if turn.state.offer and turn.state.offer.name == name and read.acts[0].name in ("yes", "ack"):
            return True
        if call.tool not in TOOLS.values():
            chances = self.fast.own_tools.chances(self.fast.read(turn))
            is_likeliest = chances.get(call.tool, 0) >= max([*chances.values(), thresholds.POSSIBLE / 10])
            return read.acts[0].name not in HOLDING_BACK and (
                is_likeliest or is_named(turn.tools[call.tool], turn.text)
            )
        likely = (act for act in (*read.acts, *read.options) if act.chance >= thresholds.POSSIBLE)
        return any(act.name != "keep" and is_related(act.name, name) for act in likely)

    def model_alone(self, turn: Turn, read: Plan) -> Plan:
        """Lessons still hold, and code carries the conversation for a local model, which sees one message only."""
        state = turn.state
        is_follow_up = bool(state.asked) or all(act.name in FOLLOW_UPS for act in read.acts)
        is_local = self.model is not None and self.model.is_local
        if read.is_taught or (is_local and is_follow_up and (state.task or state.last or state.offer)):
            return read
        return self.model_plan(turn, [], [*turn.tools], read) or replace(
            read, acts=[Act(name="unclear")], planner="model"
        )

    def for_own_tools(self, turn: Turn, read: Plan) -> Plan | None:
        """The model takes a tool that has no phrases yet, and arguments that no extractor can read."""
        untrained = self.fast.own_tools.untrained
        specs = (turn.tools[tool_of(act.name)] for act in read.acts if tool_of(act.name) in turn.tools)
        free_form = [spec.name for spec in specs if not all(argument.source for argument in spec.arguments)]
        is_unclaimed = is_unsure(read, turn) or all(act.name in OUT_OF_SCOPE for act in read.acts)
        if turn.state.asked or read.is_taught or not (free_form or (untrained and is_unclaimed)):
            return None
        wanted = [*free_form, *untrained]
        theirs = self.model_plan(turn, [], [*wanted, tool_of(read.options[0].name)], read)
        return theirs if theirs and theirs.calls and all(call.tool in wanted for call in theirs.calls) else None

    def second_opinion(self, turn: Turn, read: Plan) -> Plan | None:
        """A remote model gets every unsure turn. A small local one may only find a doubtful change to be harmless."""
        if self.model is None or not is_unsure(read, turn):
            return None
        if not self.model.is_local:
            theirs = self.model_plan(turn, [], [*turn.tools], read)
            return theirs if theirs and theirs.calls else None
        options = {
            tool_of(act.name): act
            for act in reversed(read.options[: thresholds.MAX_OPTIONS])
            if act.name in TOOLS and tool_of(act.name) in turn.tools
        }
        if not turn.is_change(read.options[0].name) or len(options) < 2:
            return None
        theirs = self.consult(lambda planner: planner.pick(turn, [*options]))
        if (
            not (theirs and theirs.calls and theirs.calls[0].tool in options)
            or turn.tools[theirs.calls[0].tool].changes
        ):
            return None
        return Plan([options[theirs.calls[0].tool].but(chance=1)], planner=theirs.planner, model=theirs.model)

    def word(self, turn: Turn, answer: Answer, rendered: str) -> str | None:
        """The reply in the model's own words, where that is on and they can be trusted."""
        if not self.words_replies:
            return None
        return self.consult(lambda planner: reworded(planner.model, self.fast.reader.language, turn, answer, rendered))

    def consult(self, question: Callable[[ModelPlanner], T]) -> T | None:
        """None where the model is late, busy or down."""
        try:
            return question(ModelPlanner(self.model)) if self.model else None
        except ModelUnavailable as error:
            logger.warning("the model gave no answer: %s", error)
            return None


def is_unsure(read: Plan, turn: Turn) -> bool:
    is_adrift = not (turn.state.task or turn.state.last)
    return not any(
        is_sure(act, read.acts, turn) and act.name != "unclear" and not (is_adrift and act.name == "story")
        for act in read.acts
    )


def answer_for_own_tool(read: Plan, turn: Turn) -> Plan | None:
    """The heads know nothing of a shop's own arguments, so whatever is no new request answers the question."""
    task, act = turn.state.task, read.acts[0]
    spec = turn.tools.get(tool_of(task.name)) if task else None
    argument = next((each for each in spec.arguments if each.name == turn.state.asked), None) if spec else None
    if (
        task is None
        or argument is None
        or argument.source is Source.ORDER
        or (argument.source and not is_own(task.name))
    ):
        return None
    is_free_text = argument.schema.get("type") == "string" and "enum" not in argument.schema
    if is_free_text and (act.name in TOOLS or act.name == "never_mind") and act.chance >= thresholds.SURE_BESIDE:
        return None
    value = act.args.get(argument.name) or answer_to(argument, turn.text)
    return None if value is None else Plan([task.but(args=task.args | {argument.name: value})], is_settled=True)
