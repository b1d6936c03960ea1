"""The state that a turn leaves behind."""

from datetime import datetime

from supportbot.agent import thresholds
from supportbot.agent.frame import LOOKUP, POLICIES, STAFF, Act
from supportbot.agent.merging import sparing, supersedes
from supportbot.agent.proposals import as_act
from supportbot.agent.records import Answer, Remark, Step, Turn, digest
from supportbot.agent.state import Choice, State
from supportbot.agent.tool import Outcome

AFTER = {LOOKUP: "track", "list_orders": "track", "shipping_fee": "fee", POLICIES: "policy", STAFF: "staff"}
MAX_UNREAD = 300  # characters


def recalled(turn: Turn) -> State:
    """The state, true to the card: one may have expired since, or have outlived the memory of its request."""
    state = turn.state
    if turn.card and (state.task is None or state.asked):
        return state.model_copy(update={"task": as_act(turn.card, turn), "asked": ""})
    return state if turn.card or state.asked else state.model_copy(update={"task": None})


def ends_card(answer: Answer, turn: Turn) -> bool:
    """A withdrawal, a correction or another change kills the open card. A side question leaves it be."""
    return turn.card is not None and not answer.standing and (answer.ends_task or answer.card is not None)


def in_hand(answer: Answer, turn: Turn) -> tuple[Act | None, str]:
    """The request that now waits, and the answer that it waits for."""
    if answer.card or answer.standing:
        return answer.card.act if answer.card else answer.standing, ""
    if turn.card and not answer.ends_task:
        return turn.state.task, ""
    if answer.question:
        return answer.question.act, answer.question.asks
    if step := answer.held_up:
        return step.act, step.asks
    # Whoever has asked for staff, or has moved on from a mere lookup, is no longer answering our question.
    task = turn.state.task
    has_moved_on = STAFF in answer.tools or (task and answer.tools and not turn.is_change(task.name))
    return (None, "") if answer.ends_task or has_moved_on else (task, turn.state.asked)


def queue_after(answer: Answer, turn: Turn) -> list[Act]:
    earlier = [
        sparing(act, answer.kept) for act in turn.state.queued if not (answer.ends_queue or act in answer.plan.acts)
    ]
    started = [step.act for step in answer.steps if step.act and turn.is_change(step.act.name)]
    is_new_subject = turn.state.task and started and turn.state.task.name != started[0].name and not answer.queued
    left = [act for act in earlier if not any(supersedes(new, act) for new in (*answer.queued, *started))]
    return answer.queued + ([] if is_new_subject else left)


def remember(
    answer: Answer, turn: Turn, text: str, choices: list[Choice], offer: Act | None, said: set[str], at: datetime
) -> State:
    """`text`, `choices` and `offer` are the reply's, and `said` what it said of the things that are said only once."""
    state, steps = turn.state.model_copy(), answer.sound_steps
    state.task, state.asked = in_hand(answer, turn)
    state.queued = queue_after(answer, turn)
    state.choices, state.offer, state.said, state.at = choices, offer, digest(text), at
    state.has_said = state.has_said | said
    state.doubts = state.doubts + 1 if answer.is_stuck else 0
    state.missing = next((gap.words for gap in answer.gaps), "")
    is_lost = not answer.tools and answer.remark in (None, Remark.UNSURE, Remark.OTHER)
    is_guess = bool(steps) and all(is_mere_guess(step) for step in steps)
    state.unread = f"{state.unread}\n{turn.text}".strip()[-MAX_UNREAD:] if is_lost or is_guess else ""
    if steps:
        state.last = None if answer.card else steps[-1].act
        state.after = "refusal" if offer and steps[-1].outcome != Outcome.OK else what_was_told(steps[-1])
        state.told = [step.digest for step in steps]
    elif answer.remark in (Remark.OTHER, Remark.NEVER_MIND, Remark.THANKS, Remark.GOODBYE) or answer.question:
        state.last, state.told, state.after = None, [], "refusal" if answer.remark == Remark.OTHER else ""

    shown = orders_shown(answer)
    # After a wrong code, "cancel it" must not reach back to an earlier order.
    if shown or any(turn.tools[tool].order_argument and tool != STAFF for tool in answer.tools):
        state.focus = shown[0] if len(shown) == 1 else ""
    if len(shown) > 1:
        state.listed = shown
    return state


def is_mere_guess(step: Step) -> bool:
    """A lookup is what a doubtful story gets, and the next message may show that it meant more."""
    is_doubtful = step.call.tool == LOOKUP and step.act is not None and step.act.chance < thresholds.BEYOND_DOUBT
    return is_doubtful or step.result.get("reason") == "no_policy"


def what_was_told(step: Step) -> str:
    return (
        "bank" if step.act and (step.act.name, step.act.kind) == ("policy", "bank") else AFTER.get(step.call.tool, "")
    )


def orders_shown(answer: Answer) -> list[str]:
    acts = [answer.standing]
    if question := answer.question:
        acts = [question.act] if question.act.order else [act for _, act in question.options]
    steps = [answer.card] if answer.card else [] if question else answer.steps
    codes = [*(act.order for act in acts if act), *(order["code"] for step in steps for order in step.orders)]
    return list(dict.fromkeys(filter(None, codes)))
