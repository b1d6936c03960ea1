"""The one state machine: from the acts of a turn and the state, to the requests that are carried out now."""

from collections.abc import Callable, Sequence

from supportbot.agent import thresholds
from supportbot.agent.frame import (
    HOLDING_BACK,
    KEPT,
    LOOKUP,
    ON_GOODS,
    OUT_OF_SCOPE,
    POINTERS,
    REQUEST_KINDS,
    RETURNS,
    SENDING_BACK,
    SMALL_TALK,
    STAFF,
    SUPPLYING,
    Act,
    Note,
    Role,
    Span,
    tool_of,
)
from supportbot.agent.merging import (
    ITEM_VALUES,
    as_answer,
    merged,
    names_other_goods,
    once_done,
    separated,
    sharing_pointers,
    sparing,
    untangled,
)
from supportbot.agent.records import Answer, Remark, Turn
from supportbot.agent.sureness import is_sure

ADJUSTING = {"address", "recipient", "swap", "add"}  # a customer may well want several of these at once
VALUES = (Role.ADDRESS, Role.NAME, Role.PHONE, *ITEM_VALUES)
PART_OF_ADDRESS = 4  # words
CONTACT = (Role.ADDRESS, Role.NAME, Role.PHONE)
USES = {
    "address": CONTACT,
    "recipient": CONTACT,
    "swap": ITEM_VALUES,
    "add": ITEM_VALUES,
    "cancel": (Role.COUNT, Role.TOTAL),
}


def decide(acts: Sequence[Act], turn: Turn, answer: Answer) -> list[Act]:
    """Also notes in `answer` what became of the request in hand, and what to say where nothing is asked for."""
    if answer.rounds[-1].plan.is_settled and all(tool_of(act.name) in turn.tools for act in acts):
        answer.ends_task = bool(turn.state.asked) or any(turn.is_change(act.name) for act in acts)
        return [part for act in acts for part in separated(act)]
    dialogue = Dialogue(turn, answer, acts)
    for act in acts:
        if dialogue.goes_on(act):
            dialogue.press(act)
        elif is_sure(act, acts, turn):
            TRANSITIONS.get(act.name, Dialogue.request)(dialogue, act)
        else:
            dialogue.doubt(act)
    return dialogue.finish()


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

    def goes_on(self, act: Act) -> bool:
        """After a refusal or a request to staff, words that are nothing surely are still about that."""
        if len(self.acts) > 1 or self.in_hand or act.chance >= thresholds.SURE_OF_CHANGE or act.name in HOLDING_BACK:
            return False
        if self.state.after == "staff":
            return not (act.name in (*SMALL_TALK, "yes") or act.has(*POINTERS) or self.turn.is_change(act.name))
        pressing = (each.chance for each in self.answer.plan.options if each.name == "press")
        return self.state.after == "refusal" and max(pressing, default=0) >= thresholds.IMPLIED

    def request(self, act: Act) -> None:
        if tool_of(act.name) not in self.turn.tools:
            self.remark(act.but(name="other"))
        elif act.name == "fault" and not act.has(*POINTERS) and any(task.name == "cancel" for task in self.tasks):
            return  # it is why they cancel
        elif (task := self.in_hand) and self.continues(task, act):
            self.add_to(task, act)
        else:
            self.start(act)

    def start(self, act: Act) -> None:
        last = self.state.last
        if act.name == "paid" and last and (last.name, last.kind) == ("policy", "scams"):
            act = act.but(name="angry").noting(Note.NO_FOCUS)  # it was not the shop that they paid
        if self.state.missing and self.turn.is_change(act.name) and not act.has(*POINTERS):
            act = act.replacing([], Span(role=Role.GOODS, text=self.state.missing))  # "it" is what they do not have
        earlier = self.dropped or (last if self.state.after == "refusal" and act.name != "policy" else None)
        if (
            earlier
            and not act.has(*POINTERS)
            and (act.name == earlier.name or {act.name, earlier.name} <= SENDING_BACK)
        ):
            act = merged(earlier.replacing(VALUES if self.dropped else []), act)  # "then make it black"
        if act.name in ADJUSTING and not act.has(*POINTERS):  # "don't cancel the lamp order, only move it"
            named = (Role.CODE, Role.ORDER) if act.name in ON_GOODS else POINTERS
            for kept in [kept for kept in self.kept if kept.kind not in ("goods", act.name) and kept.has(*named)][:1]:
                act = act.replacing([], *(span for span in kept.spans if span.role in named))
                self.kept.remove(kept)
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
            is_proof = act.name == "recipient" and self.turn.shop.is_guest and act.chance < thresholds.BEYOND_DOUBT
            is_answer = self.asked in ("order", "phone") and (act.name == "track" or is_proof) and "?" not in act.words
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
        act = as_answer(act, asked or ("address" if task.name == "address" and act.has(Role.OLD) else ""))
        updated = merged(task, act, asked)
        if task is not self.waiting:
            self.tasks[self.tasks.index(task)] = updated
            return
        useful = {*POINTERS, Role.REASON, *USES.get(task.name, ITEM_VALUES)} - {Role.OLD}
        is_fruitless = not (act.args or act.notes or act.has(*useful))
        if self.turn.card and act.name in (task.name, "correct") and is_fruitless:
            updated = updated.replacing(VALUES)  # something on the card is wrong, and we cannot tell what: ask afresh
        is_partial = self.turn.card and task.name == "cancel" and self.turn.card.tool != tool_of("cancel")
        if is_partial and act.name == "cancel" and all(span.role == Role.ALL for span in act.spans):
            updated = task.replacing([Role.GOODS, *ITEM_VALUES], *act.spans).noting(Note.MAY_BE_PART)
        is_second = act.name == task.name and act.has(*POINTERS) and act.texts(*VALUES) not in ([], task.texts(*VALUES))
        if self.turn.card and tool_of(act.name) == RETURNS and names_other_goods(act, task):
            is_second, updated = True, act
        if task.has(Role.ALL) and act.has(Role.CODE, Role.ORDER, Role.GOODS):  # "no, only this one"
            self.answer.ends_queue = self.answer.ends_queue or bool(self.turn.card)
        self.set_aside(task, act if is_second else None)
        self.tasks.append(updated)

    def set_aside(self, task: Act, successor: Act | None) -> None:
        """Its card dies. It comes up again if the customer is adding to it, rather than putting it right."""
        takes_back = any(act.name in ("keep", "correct", "never_mind", "no") for act in self.acts)
        if successor and self.turn.card and not takes_back:
            names = {task.name, successor.name}
            if names <= ADJUSTING or (names != {"cancel"} and names_other_goods(successor, task)):
                self.answer.queued.append(task)
        self.waiting, self.answer.ends_task = None, True

    def supply(self, act: Act) -> None:
        task, last = self.in_hand, self.state.last
        if task is self.waiting and task and last and self.follows_aside(last, act):
            self.tasks.append(merged(last.but(words=""), act))
        elif task and self.turn.card and act.name == "inform" and "?" in act.words and act.has(*POINTERS):
            self.request(act.but(name="track"))  # "and the other one?"
        elif task and task is not self.waiting and is_one_more(task, act):
            self.tasks.append(act.but(name=task.name))
        elif task and (act.spans or self.asked or act.name == "correct" or task is not self.waiting):
            self.add_to(task, act)
        elif self.dropped and act.spans and act.chance >= thresholds.SURE_BESIDE:
            self.tasks.append(merged(self.dropped, act))
        elif last and not task and self.follows(last, act):
            self.tasks.append(merged(last.but(words="") if self.state.after else once_done(last), act))
        elif task or self.dropped:
            self.remark(act.but(name="ack"))
        else:
            self.volunteer(act)

    def volunteer(self, act: Act) -> None:
        """A scrap that belongs to no request says by its spans what it may be."""
        if act.has(*CONTACT) and not (act.has(Role.CODE) or self.turn.shop.is_guest):
            change = act.but(name="address" if act.has(Role.ADDRESS) else "recipient")
            if act.name == "correct" and not self.state.last:
                self.request(change)
            else:  # nobody asked for it, so it gets a button and no card
                self.answer.remark = Remark.UNSURE
                self.answer.options += [change, *[act.but(name="fee")] * act.has(Role.ADDRESS)]
        elif (last := self.state.last) and last.name in ("address", "recipient") and act.has(*POINTERS):
            self.answer.remark = Remark.UNSURE  # "and the other order too", or only a question about it
            self.answer.options += [merged(last.but(words=""), act), act.but(name="track")]
        elif act.has(Role.REASON) and not self.state.last:
            self.request(act.but(name="fault"))
        elif act.has(*{*POINTERS, Role.PHONE} - (set() if self.state.focus else {Role.OTHER})):
            self.request(act.but(name="track"))
        elif self.state.last and self.state.after != "track":
            self.remark(act.but(name="ack"))
        else:
            self.unsure()

    def follows(self, last: Act, act: Act) -> bool:
        if last.name == "fee":
            return act.has(Role.ADDRESS, Role.AMOUNT, Role.UNDER)
        if self.turn.is_change(last.name):
            if self.state.after == "refusal":
                return act.has(*USES.get(last.name, ITEM_VALUES), *POINTERS)
            is_retry = act.name == "correct" and act.has(*POINTERS) and last.name not in ON_GOODS
            return is_retry or (last.name != "cancel" and act.has(*USES.get(last.name, ITEM_VALUES)))
        return last.name in REQUEST_KINDS or (last.name == "due" and act.has(*POINTERS))

    def follows_aside(self, last: Act, act: Act) -> bool:
        """It goes on with a side question, and is nothing for the request that waits."""
        is_question = "?" in act.words
        if last.name == "fee" and act.name == "inform" and self.follows(last, act):
            return is_question or not (self.asked or any(map(str.isdigit, "".join(act.texts(Role.ADDRESS)))))
        is_about_orders = tool_of(last.name) == LOOKUP and act.has(*POINTERS) and not act.has(*VALUES)
        return (
            is_about_orders and self.turn.card is not None and (act.name == "inform" or self.state.after == "refusal")
        )

    def keep(self, act: Act) -> None:
        task = self.in_hand
        if task and act.has(Role.VARIANT) and task.name in SENDING_BACK:  # "still in black"
            return self.add_to(task, act.replacing(POINTERS).but(name="inform"))
        if task and task.name == "swap" and self.asked == "variant" and task.has(Role.REASON) and act.kind != "goods":
            return self.add_to(task, act.but(name="inform", words="").noting(Note.SAME_AGAIN))
        leaves_some = task and task.name == "cancel" and task.has(Role.GOODS) and act.has(Role.COUNT, Role.TOTAL)
        if act.has(*POINTERS) or leaves_some or not (task and self.turn.is_change(task.name)):
            return self.kept.append(act)
        starts_message = f"\n{act.words}" in f"\n{self.turn.text}"
        is_one_part = task.has(Role.OLD) or 0 < len(" ".join(task.texts(Role.ADDRESS)).split()) <= PART_OF_ADDRESS
        was_just_corrected = self.state.task is not None and task is not self.waiting
        if task.name == "address" and (is_one_part or was_just_corrected) and not starts_message:
            return None  # "the rest is right"
        # A card that may be unwanted must die. An answer to a question may come beside "same address".
        is_aside = act.kind == "address" and task.name != "address" and not (self.turn.card and len(self.acts) == 1)
        if task.name in KEPT.get(act.kind, ()) or (starts_message and not is_aside and task is self.waiting):
            self.give_up(act)
        self.answer.remark = self.answer.remark or Remark.ACK
        return None

    def withdraw(self, act: Act) -> None:
        task = self.in_hand
        if task and task.name in SENDING_BACK and act.has(Role.VARIANT, Role.BIGGER, Role.SMALLER):
            self.add_to(task, act.but(name="swap"))  # "no, I'll have the small one instead"
        elif task and self.turn.is_change(task.name) and task.name != act.name and not self.is_elsewhere(act, task):
            self.give_up(act)
        elif is_sure(act, self.acts, self.turn):
            self.request(act)
        else:
            self.give_up(act)

    def is_elsewhere(self, act: Act, task: Act) -> bool:
        """It points away from the request in hand, and staff have one that it may mean."""
        has_request = any(each.is_open and each.tool != STAFF for each in self.turn.shop.requests)
        return has_request and any(span.role in POINTERS and span not in task.spans for span in act.spans)

    def give_up(self, act: Act) -> None:
        self.answer.remark = Remark.NEVER_MIND
        if (task := self.in_hand) is None or (task is not self.waiting and not self.turn.is_change(task.name)):
            return
        self.tasks = [other for other in self.tasks if other is not task]
        self.dropped, self.waiting = task, None
        self.answer.ends_task = True
        self.answer.is_retracted = self.answer.ends_queue = self.turn.is_change(task.name)

    def decline(self, act: Act) -> None:
        if self.state.offer:
            self.remark(act.but(name="ack"))
        else:
            self.give_up(act)

    def accept(self, act: Act) -> None:
        rivals = (each for each in self.answer.plan.options if each.name in HOLDING_BACK)
        if self.turn.card and any(each.chance >= thresholds.MAY_BE_UNWANTED for each in rivals):
            self.give_up(act)
        elif self.turn.card and not (self.state.offer and act.name == "yes"):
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
            self.request(act.but(name=self.chasing if self.state.after == "track" else "person"))
        else:
            self.unsure()

    def chase(self, act: Act) -> None:
        """After the status, a grumble presses the point. So does what only may be the same question again."""
        is_grumble = act.name == "late" or (self.state.after == "track" and act.chance < thresholds.SURE_OF_CHANGE)
        is_pressing = is_grumble and self.state.after in ("track", "staff") and not act.has(*POINTERS)
        self.request(act.but(name=self.chasing) if is_pressing else act)

    @property
    def chasing(self) -> str:
        if self.state.after == "staff" and self.state.last and self.state.last.name in REQUEST_KINDS:
            return self.state.last.name  # it is staff that they are waiting for
        focus = self.turn.shop.order(self.state.focus)
        return "missing" if focus and focus.status == "delivered" else "hurry"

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
        is_second = task is not self.waiting and task and task.has(*POINTERS) and act.has(*POINTERS)
        if task and act.name in ("keep", "never_mind", "no", "withdraw") and self.asked != "reason":
            TRANSITIONS[act.name](self, act)  # a card that may be unwanted must die
        elif act.name == "keep" and act.has(*POINTERS) and len(self.acts) > 1:
            self.kept.append(act)
        elif task and is_second and self.turn.is_change(act.name) and "fault" not in (act.name, task.name):
            self.kept += [act] * task.has(Role.ALL)  # it may be the exception
            self.answer.options.append(act)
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
        elif act.chance >= thresholds.WORTH_ASKING and (
            self.turn.is_change(act.name) or (act.name in REQUEST_KINDS.keys() - {"paid"} and STAFF in self.turn.tools)
        ):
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
        self.answer.kept = self.kept
        if self.waiting and self.turn.is_change(self.waiting.name) and any(act.spans for act in self.kept):
            self.add_to(self.waiting, Act(name="inform"))
        if any(act.has(Role.OTHER) for act in self.kept) and any(is_vague(task) for task in self.tasks):
            # "Cancel it but send the rest" is about a part, which we have not made out.
            self.tasks = [task.noting(Note.MAY_BE_PART) if is_vague(task) else task for task in self.tasks]
            self.kept = []
        self.tasks = [untangled(task, self.kept, self.state.focus) for task in self.tasks]
        tasks = [sparing(task, self.kept) if self.turn.is_change(task.name) else task for task in self.tasks]
        if self.answer.remark == Remark.UNSURE and not tasks:
            self.answer.options += [
                sparing(option, self.kept, is_whole_turn=True) for option in self.answer.plan.options
            ]
        elif not (tasks or self.answer.is_retracted):
            self.answer.options = [sparing(option, self.kept) for option in self.answer.options]
            self.answer.remark = Remark.UNSURE if self.answer.options else self.answer.remark
            tasks = [] if self.answer.options else self.kept[:1]  # it may take back a request that staff have
        # The facts first, then who will see to it, then the small print.
        is_for_staff = any(task.name in (*REQUEST_KINDS, "late") for task in tasks)
        tasks.sort(key=lambda task: is_for_staff * ((task.name in REQUEST_KINDS) + 2 * (task.name == "policy")))
        return [
            part
            for task in tasks
            for part in separated(task)
            if tool_of(part.name) in self.turn.tools or part.name == "keep"
        ]


def is_one_more(task: Act, act: Act) -> bool:
    """Another order, named after a lookup in the same turn."""
    return tool_of(task.name) == LOOKUP and act.name == "inform" and task.has(*POINTERS) and act.has(*POINTERS)


def is_vague(task: Act) -> bool:
    return task.name == "cancel" and not (task.order or task.has(*POINTERS))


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
    **dict.fromkeys(("track", "late"), Dialogue.chase),
    "unclear": Dialogue.unsure,
}
