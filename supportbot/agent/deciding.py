"""The one state machine: from the acts of a turn and the state, to the requests that are carried out now."""

from collections.abc import Callable, Sequence

from supportbot.agent import thresholds
from supportbot.agent.frame import (
    LOOKUP,
    OUT_OF_SCOPE,
    POINTERS,
    REQUEST_KINDS,
    SENDING_BACK,
    SMALL_TALK,
    STAFF,
    SUPPLYING,
    Act,
    Role,
    Span,
    tool_of,
)
from supportbot.agent.merging import ITEM_VALUES, as_answer, merged, separated, sharing_pointers
from supportbot.agent.records import Answer, Remark, Turn
from supportbot.agent.tool import Outcome

REFUSALS = (Outcome.REFUSED, Outcome.NOT_FOUND, Outcome.INVALID)
ADJUSTING = {"address", "recipient", "swap", "add"}  # a customer may well want several of these at once
VALUES = (Role.ADDRESS, Role.NAME, Role.PHONE, *ITEM_VALUES)
CONTACT = (Role.ADDRESS, Role.NAME, Role.PHONE)
USES = {
    "address": CONTACT,
    "recipient": CONTACT,
    "swap": ITEM_VALUES,
    "add": ITEM_VALUES,
    "cancel": (Role.COUNT, Role.TOTAL),
}
# What each kind of "leave it as it is" takes back.
KEPT = {"order": {"cancel"}, "address": {"address"}, "goods": {"return", "fault", "cancel"}}


def decide(acts: Sequence[Act], turn: Turn, answer: Answer) -> list[Act]:
    """Also notes in `answer` what became of the request in hand, and what to say where nothing is asked for."""
    if answer.rounds[-1].plan.is_settled and all(tool_of(act.name) in turn.tools for act in acts):
        answer.ends_task = bool(turn.state.asked) or any(turn.is_change(act.name) for act in acts)
        return list(acts)
    dialogue = Dialogue(turn, answer, acts)
    for act in acts:
        if is_sure(act, acts, turn):
            TRANSITIONS.get(act.name, Dialogue.request)(dialogue, act)
        else:
            dialogue.doubt(act)
    return dialogue.finish()


def is_sure(act: Act, acts: Sequence[Act], turn: Turn) -> bool:
    is_change, is_request = turn.is_change(act.name), act.name in REQUEST_KINDS
    rivals = (other for other in acts if tool_of(other.name) in turn.tools and tool_of(other.name) != LOOKUP)
    if (is_change or is_request) and any(other.chance > act.chance for other in rivals):
        return act.chance >= thresholds.SURE_BESIDE
    if act.name in ("address", "recipient", "fault"):
        return act.chance >= thresholds.SURE_OF_DETAILS
    needed = thresholds.SURE_OF_CHANGE if is_change else thresholds.SURE_OF_REQUEST if is_request else thresholds.SURE
    return act.chance >= needed


class Dialogue:
    def __init__(self, turn: Turn, answer: Answer, acts: Sequence[Act]) -> None:
        self.turn, self.state, self.answer, self.acts = turn, turn.state, answer, acts
        self.waiting = None if answer.ends_task else turn.state.task  # from before, and untouched so far
        self.tasks: list[Act] = []
        self.kept: list[Act] = []  # "leave this alone"
        self.dropped: Act | None = None

    @property
    def in_hand(self) -> Act | None:
        changes = [task for task in self.tasks if self.turn.is_change(task.name)]
        return changes[-1] if changes else self.waiting or next(reversed(self.tasks), None)

    @property
    def asked(self) -> str:
        return self.state.asked if self.waiting and self.in_hand is self.waiting else ""

    def request(self, act: Act) -> None:
        if tool_of(act.name) not in self.turn.tools:
            self.remark(act.but(name="other"))
        elif (task := self.in_hand) and self.continues(task, act):
            self.add_to(task, act)
        else:
            self.start(act)

    def start(self, act: Act) -> None:
        if self.state.missing and self.turn.is_change(act.name) and not act.has(*POINTERS):
            act = act.replacing([], Span(role=Role.GOODS, text=self.state.missing))  # "it" is what they do not have
        earlier = self.dropped or (self.state.last if self.state.after == "refusal" else None)
        if (
            earlier
            and not act.has(*POINTERS)
            and (act.name == earlier.name or {act.name, earlier.name} <= SENDING_BACK)
        ):
            act = merged(earlier.replacing(VALUES if self.dropped else []), act)  # "then make it black"
        if self.turn.is_change(act.name) and self.waiting:
            self.set_aside(self.waiting, act)
        self.tasks.append(act)

    def continues(self, task: Act, act: Act) -> bool:
        is_alike = (
            act.name == task.name
            or {act.name, task.name} <= SENDING_BACK
            or (task.name, act.name) == ("fault", "cancel")
        )
        if task is self.waiting:
            is_answer = self.asked in ("order", "phone") and act.name == "track" and "?" not in act.words
            is_reason = (
                self.asked == "reason" and act.name in ("angry", "short", "late", "track") and "?" not in act.words
            )
            is_count = (task.name, act.name) in (("add", "swap"), ("swap", "add")) and bool(self.asked)
            return is_alike or (is_answer and bool(act.spans)) or is_reason or is_count
        if {task.name, act.name} == {"address", "recipient"}:
            return not (act.has(*POINTERS) and task.has(*POINTERS))  # `separated` parts them again
        is_second = act.has(*POINTERS) and task.has(*POINTERS) and "fault" not in (act.name, task.name)
        return is_alike and self.turn.is_change(act.name) and not is_second

    def add_to(self, task: Act, act: Act) -> None:
        asked = self.asked
        updated = merged(task, as_answer(act, asked), asked)
        if task is not self.waiting:
            self.tasks[self.tasks.index(task)] = updated
            return
        is_fruitless = not (act.args or [span for span in act.spans if span.role != Role.OLD])
        if self.turn.card and act.name in (task.name, "correct") and is_fruitless:
            updated = updated.replacing(VALUES)  # something on the card is wrong, and we cannot tell what: ask afresh
        is_second = act.name == task.name and act.has(*POINTERS) and act.texts(*VALUES) not in ([], task.texts(*VALUES))
        self.set_aside(task, act if is_second else None)
        self.tasks.append(updated)

    def set_aside(self, task: Act, successor: Act | None) -> None:
        """Its card dies. It comes up again if the customer is adding to it, rather than putting it right."""
        takes_back = any(act.name in ("keep", "correct", "never_mind", "no") for act in self.acts)
        if successor and self.turn.card and {task.name, successor.name} <= ADJUSTING and not takes_back:
            self.answer.queued.append(task)
        self.waiting, self.answer.ends_task = None, True

    def supply(self, act: Act) -> None:
        task, last = self.in_hand, self.state.last
        if task and self.turn.card and act.name == "inform" and "?" in act.words and act.has(*POINTERS):
            self.request(act.but(name="track"))  # "and the other one?"
        elif task and (act.spans or self.asked or act.name == "correct" or task is not self.waiting):
            self.add_to(task, act)
        elif self.dropped and act.spans:
            self.tasks.append(merged(self.dropped, act))
        elif last and not task and self.follows(last, act):
            self.tasks.append(merged(last.but(words=""), act))
        elif not task and act.has(*POINTERS, Role.PHONE):
            self.request(act.but(name="track"))
        elif task or last:
            self.remark(act.but(name="ack"))
        else:
            self.unsure()

    def follows(self, last: Act, act: Act) -> bool:
        if last.name == "fee":
            return act.has(Role.ADDRESS, Role.AMOUNT, Role.UNDER)
        if self.turn.is_change(last.name):
            is_retry = act.name == "correct" or self.state.after == "refusal"
            return act.has(*VALUES) or (is_retry and act.has(*POINTERS))
        return last.name in REQUEST_KINDS or (last.name == "due" and act.has(*POINTERS))

    def keep(self, act: Act) -> None:
        task = self.in_hand
        if task and act.has(Role.VARIANT) and task.name in SENDING_BACK:  # "still in black"
            return self.add_to(task, act.replacing(POINTERS).but(name="inform"))
        if task and task.name == "swap" and self.asked == "variant" and task.has(Role.REASON) and act.kind != "goods":
            return self.add_to(task, act.but(name="inform", words="", args={"same": True}))
        if act.has(*POINTERS) or not (task and self.turn.is_change(task.name)):
            return self.kept.append(act)
        starts_message = f"\n{act.words}" in f"\n{self.turn.text}"
        is_elsewhere = act.kind == "address" and task.name != "address"
        if task.name in KEPT.get(act.kind, ()) or (starts_message and not is_elsewhere and task is self.waiting):
            self.give_up(act)
        self.answer.remark = self.answer.remark or Remark.ACK
        return None

    def withdraw(self, act: Act) -> None:
        task = self.in_hand
        if task and task.name in SENDING_BACK and act.has(Role.VARIANT, Role.BIGGER, Role.SMALLER):
            self.add_to(task, act.but(name="swap"))  # "no, I'll have the small one instead"
        elif task and self.turn.is_change(task.name) and task.name != act.name:
            self.give_up(act)
        else:
            self.request(act)

    def give_up(self, act: Act) -> None:
        self.answer.remark = Remark.NEVER_MIND
        if (task := self.in_hand) is None or (task is not self.waiting and not self.turn.is_change(task.name)):
            return
        self.tasks = [other for other in self.tasks if other is not task]
        self.dropped, self.waiting = task, None
        self.answer.ends_task, self.answer.is_retracted = True, self.turn.is_change(task.name)

    def decline(self, act: Act) -> None:
        if self.state.offer and not self.turn.card:
            self.remark(act.but(name="ack"))
        else:
            self.give_up(act)

    def accept(self, act: Act) -> None:
        if self.turn.card:
            self.answer.remark = Remark.YES  # text never confirms
        elif self.state.offer and len(self.acts) == 1:
            self.tasks.append(self.state.offer)
        else:
            self.answer.remark = Remark.ACK

    def press(self, act: Act) -> None:
        """The answer just given did not do, so the next one comes from staff."""
        last = self.state.last
        if self.turn.card:
            self.answer.remark = Remark.YES
        elif self.tasks:
            return
        elif last and self.state.after == "staff":
            self.tasks.append(last.but(words=act.words))
        elif self.state.after or self.waiting:
            self.request(act.but(name="hurry" if self.state.after == "track" else "person"))
        else:
            self.unsure()

    def chase(self, act: Act) -> None:
        is_pressing = self.state.after in ("track", "staff") and not act.has(*POINTERS)
        self.request(act.but(name="hurry") if is_pressing else act)

    def tell(self, act: Act) -> None:
        """A story, or something that the bot has no tool for."""
        is_answer = self.asked == "reason" or (self.asked and act.spans) or (act.name == "story" and self.fits(act))
        if is_answer and "?" not in act.words:
            self.supply(act.but(name="inform"))
        elif act.name != "story":
            self.remark(act.but(name="other"))
        elif self.state.after == "staff" and self.state.last and not self.in_hand:
            self.tasks.append(self.state.last.but(words=act.words))
        elif self.in_hand or self.state.last:
            self.remark(act.but(name="ack"))
        else:
            self.unsure()

    def fits(self, act: Act) -> bool:
        """Whatever the act is, it has spans that the request in hand could use."""
        task = self.in_hand
        return bool(task and act.spans and (self.asked or act.has(*USES.get(task.name, ()))))

    def remark(self, act: Act) -> None:
        self.answer.remark = self.answer.remark or Remark(act.name)

    def doubt(self, act: Act) -> None:
        task = self.in_hand
        if task and act.name in ("keep", "never_mind", "no", "withdraw") and self.asked != "reason":
            self.keep(act) if act.name == "keep" else self.give_up(act)  # a card that may be unwanted must die
        elif task and (
            act.name in (*SUPPLYING, task.name)
            or {act.name, task.name} <= SENDING_BACK
            or self.fits(act)
            or self.asked == "reason"
        ):
            is_exchange = act.name == "swap" and task.name in SENDING_BACK
            self.add_to(task, act) if is_exchange else self.supply(
                act if act.name == "correct" else act.but(name="inform")
            )
        elif len(self.acts) == 1:
            self.unsure()
        elif act.chance >= thresholds.WORTH_ASKING and (self.turn.is_change(act.name) or act.name in REQUEST_KINDS):
            self.answer.options.append(act)

    def unsure(self, act: Act | None = None) -> None:
        options = self.answer.plan.options
        implied = (each for each in options if tool_of(each.name) == LOOKUP and each.chance >= thresholds.IMPLIED)
        is_harmless = options and not self.turn.is_change(options[0].name) and self.answer.plan.planner == "fast"
        if is_harmless and not (self.in_hand or self.state.last) and (lookup := next(implied, None)):
            self.request(lookup)
        else:
            self.answer.remark = Remark.UNSURE

    def finish(self) -> list[Act]:
        self.tasks = sharing_pointers(self.tasks, self.kept, self.turn)
        spared = [span for act in self.kept for span in act.spans if span.role in (*POINTERS, Role.OLD, Role.COUNT)]
        if spared and self.waiting and self.turn.is_change(self.waiting.name):
            self.add_to(self.waiting, Act(name="inform", spared=spared))
        tasks = [
            task.but(spared=task.spared + [span for span in spared if span not in task.spans or task.name == "cancel"])
            if self.turn.is_change(task.name)
            else task
            for task in self.tasks
        ]
        if not (tasks or self.answer.is_retracted):
            tasks = self.kept[:1]  # it may take back a request that staff have
        if self.answer.remark == Remark.UNSURE and not tasks:
            self.answer.options = self.answer.plan.options
        tasks.sort(key=lambda task: task.name in REQUEST_KINDS)  # the facts first, then who will see to it
        return [
            part
            for task in tasks
            for part in separated(task)
            if tool_of(part.name) in self.turn.tools or part.name == "keep"
        ]


TRANSITIONS: dict[str, Callable[[Dialogue, Act], None]] = {
    **dict.fromkeys(SMALL_TALK, Dialogue.remark),
    **dict.fromkeys(SUPPLYING, Dialogue.supply),
    **dict.fromkeys(("story", *OUT_OF_SCOPE), Dialogue.tell),
    **dict.fromkeys(("yes", "ack"), Dialogue.accept),
    "no": Dialogue.decline,
    "never_mind": Dialogue.give_up,
    "keep": Dialogue.keep,
    "withdraw": Dialogue.withdraw,
    "press": Dialogue.press,
    "late": Dialogue.chase,
    "unclear": Dialogue.unsure,
}


def supersedes(new: Act, old: Act) -> bool:
    """The same change to the same goods of the same order."""
    goods = [{*act.texts(Role.GOODS)} for act in (new, old)]
    return (
        bool(new.order) and (new.name, new.order) == (old.name, old.order) and (not all(goods) or goods[0] == goods[1])
    )


def is_stuck(answer: Answer, turn: Turn) -> bool:
    """The turn was not understood, matched nothing, or was refused again."""
    question, task = answer.question, turn.state.task
    if question:
        is_asked_again = task and question.asks == turn.state.asked and question.act.spans == task.spans
        return bool(question.unmatched or is_asked_again)
    return answer.intent == Remark.UNSURE or is_refused_again(answer, turn)


def is_refused_again(answer: Answer, turn: Turn) -> bool:
    steps = answer.sound_steps
    return bool(steps) and all(step.outcome in REFUSALS and step.digest in turn.state.told for step in steps)


def hand_over(answer: Answer, turn: Turn) -> Act | None:
    """The second time running, staff take it from here."""
    if turn.state.doubts < thresholds.MAX_DOUBTS or STAFF not in turn.tools or STAFF in answer.tools:
        return None
    task = answer.question.act if answer.question else next((step.act for step in answer.sound_steps), None)
    name = {"fault": "angry", "track": "hurry", "late": "hurry"}.get(task.name if task else "", "person")
    if task and task.name in REQUEST_KINDS:
        name = task.name
    answer.question, answer.options, answer.remark, answer.ends_task = None, [], None, not turn.card or answer.ends_task
    answer.is_stuck = False
    return Act(name=name, words=task.words if task else turn.text, order=task.order if task else "")
