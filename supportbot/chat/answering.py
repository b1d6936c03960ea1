"""Work out the reply to a turn, without storing it. `turns` stores it; `ask` and `evaluate` only show it."""

import time
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field

from django.utils import timezone
from django.utils.translation import gettext as _

from supportbot.agent.loop import take_turn
from supportbot.agent.records import Answer, Call, Turn
from supportbot.agent.remembering import ends_card, recalled, remember
from supportbot.agent.state import State
from supportbot.chat import replies
from supportbot.chat.runner import TurnRunner
from supportbot.chat.shop_view import DatabaseView
from supportbot.config import config
from supportbot.planners.combined import CombinedPlanner
from supportbot.resolving.resolver import resolve
from supportbot.tools.registry import specs_of


@dataclass
class Situation:
    lang: str
    state: State = field(default_factory=State)
    card: Call | None = None
    history: Callable[[], list[tuple[str, str]]] = list


@dataclass
class Response:
    answer: Answer
    reply: replies.Reply
    lang: str
    state: State
    ends_card: bool  # the one that was open when the turn began


def new_turn(planner: CombinedPlanner, text: str, situation: Situation, runner: TurnRunner) -> Turn:
    """An empty `text` is a cue to go on with what is queued."""
    turn = Turn(
        text=unicodedata.normalize("NFKC", text),  # fancy letters become plain ones
        lang=situation.lang,
        tools=specs_of(runner.tools),
        shop=DatabaseView(runner.context, runner.tools),
        likeness=planner.fast.reader.names.likeness,
        deadline=time.monotonic() + config.turn_seconds,
        state=situation.state,
        card=situation.card,
        history=situation.history,
        announce=lambda: runner.announce(_("Thinking")),
    )
    turn.state = recalled(turn)
    with timezone.override(runner.context.shop.time_zone):
        if text and not turn.state.picked(text):
            turn.lang = planner.fast.language(turn) or turn.lang
    return turn


def respond(planner: CombinedPlanner, turn: Turn, runner: TurnRunner) -> Response:
    context = runner.context

    def find_answer(question: str) -> tuple[str, str] | None:
        policy = planner.fast.policy_for(question, turn)
        return (policy.topic, policy.answers[turn.lang != "vi"]) if policy else None

    context.find_answer = find_answer
    with replies.as_seen_by(turn.lang, context.shop):
        answer = take_turn(turn, planner, resolve, runner)
        reply = replies.compose(answer, turn, runner.tools, context.shop)
        if worded := planner.word(turn, answer, reply.text):
            reply.text = reply.brief = worded
    state = remember(answer, turn, reply.text, reply.choices, reply.offer, reply.said_once, timezone.now())
    return Response(answer, reply, turn.lang, state, ends_card(answer, turn))
