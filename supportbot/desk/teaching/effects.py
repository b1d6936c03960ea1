"""Find out what a correction changed, by planning messages with and without it. No tool runs."""

from copy import copy
from dataclasses import replace

from django.db import transaction

from orders.models import Customer
from supportbot.agent.frame import UNSURE, intent_of
from supportbot.agent.sureness import is_sure
from supportbot.chat import loading
from supportbot.chat.answering import Situation, new_turn
from supportbot.chat.models import Lesson, Message
from supportbot.chat.runner import TurnRunner
from supportbot.chat.staff_requests import ConversationDesk
from supportbot.config import config
from supportbot.desk.labels import NO_POLICY, POLICY_TOOL
from supportbot.desk.models import Correction, Example
from supportbot.desk.teaching.doubts import Shape
from supportbot.planners.combined import CombinedPlanner
from supportbot.tools.context import Context
from supportbot.tools.registry import shop_tools

RECENT = 1000
NEAREST = 20  # of those, the ones read again: this takes a thread from customers


def measure(correction_id: int, planner: CombinedPlanner) -> None:
    unmeasured = Correction.objects.filter(pk=correction_id, is_measured=False)
    if (correction := unmeasured.first()) is None:
        return
    loading.learn_lessons(planner)
    others = Lesson.objects.exclude(example__correction=correction).order_by("pk")
    untaught = copy(planner.fast.lessons)
    untaught.teach(list(others.values_list("text", "intent")))
    now, before = (
        CombinedPlanner("fast", planner.fast),
        CombinedPlanner("fast", replace(planner.fast, lessons=untaught)),
    )

    lessons = Lesson.objects.filter(example__correction=correction).select_related("customer")
    readings = {lesson: reading(now, lesson.text, lesson.customer) for lesson in lessons if lesson.customer}
    side_effects = []
    for message in neighbours(correction, [Shape.of(lesson.text) for lesson in lessons]):
        old, new = (reading(each, message.text, message.conversation.customer) for each in (before, now))
        if old != new:
            side_effects.append(
                Example(correction=correction, message=message, is_side_effect=True, before=old, after=new)
            )
    with transaction.atomic():
        if unmeasured.update(is_measured=True):
            for lesson, after in readings.items():
                correction.examples.filter(lesson=lesson).update(after=after)
            Example.objects.bulk_create(side_effects)


def neighbours(correction: Correction, taught: list[Shape]) -> list[Message]:
    def nearness(message: Message) -> float:
        return max(map(Shape.of(message.text).likeness, taught), default=0)

    recent = Message.objects.filter(role=Message.Role.CUSTOMER).exclude(examples__correction=correction)
    wordings = {m.text: m for m in recent.select_related("conversation__customer").order_by("-pk")[:RECENT]}
    return sorted(wordings.values(), key=nearness, reverse=True)[:NEAREST]


def reading(planner: CombinedPlanner, text: str, customer: Customer) -> str:
    """What the text would mean as the first message of a conversation."""
    runner = TurnRunner(shop_tools(), Context(customer, ConversationDesk()))
    turn = new_turn(planner, text, Situation(config.language), runner)
    acts = [act for act in planner.plan(turn, []).acts if is_sure(act, [act], turn)]
    intent = intent_of(acts[0].name, turn.tools) if acts else UNSURE
    return NO_POLICY if intent == POLICY_TOOL and planner.fast.policy_for(text, turn) is None else intent
