"""Notice a conversation that gets nowhere, and pass it to staff."""

from supportbot.agent import thresholds
from supportbot.agent.frame import REQUEST_KINDS, STAFF, Act
from supportbot.agent.records import Answer, Gap, Remark, Turn
from supportbot.agent.tool import Outcome

REFUSALS = (Outcome.REFUSED, Outcome.NOT_FOUND, Outcome.INVALID)


def is_stuck(answer: Answer, turn: Turn) -> bool:
    """The turn was not understood, matched nothing, or was refused again."""
    question, task = answer.question, turn.state.task
    if question:
        is_asked_again = (
            task and question.asks == turn.state.asked and all(span in task.spans for span in question.act.spans)
        )
        has_got_further = turn.state.asked == "order" != question.asks
        return bool((question.unmatched and not has_got_further) or is_asked_again)
    return answer.intent == Remark.UNSURE or is_refused_again(answer, turn)


def is_refused_again(answer: Answer, turn: Turn) -> bool:
    steps = answer.sound_steps
    return bool(steps) and all(step.outcome in REFUSALS and step.digest in turn.state.told for step in steps)


def hand_over(answer: Answer, turn: Turn) -> Act | None:
    """The second time running, staff take it from here."""
    insists = is_refused_again(answer, turn) and turn.state.after == "refusal" and not answer.held_up
    if (
        (turn.state.doubts < thresholds.MAX_DOUBTS and not insists)
        or answer.plan.is_settled
        or STAFF not in turn.tools
        or STAFF in answer.tools
    ):
        return None
    task = answer.question.act if answer.question else next((step.act for step in answer.sound_steps), None)
    name = {"fault": "angry", "track": "hurry", "late": "hurry"}.get(task.name if task else "", "person")
    name = "person" if turn.shop.is_guest and not turn.shop.orders else name
    if task and task.name in REQUEST_KINDS:
        name = task.name
    if answer.question and answer.question.asks == "order" and answer.question.unmatched:
        answer.gaps.append(Gap(answer.question.unmatched))
    answer.question, answer.options, answer.remark, answer.ends_task = None, [], None, not turn.card or answer.ends_task
    answer.is_stuck = False
    return Act(name=name, words=task.words if task else turn.text, order=task.order if task else "")
