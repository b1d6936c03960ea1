"""Answer a conversation's waiting messages as one turn: under a lease, ending in one conditional commit."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import cache, partial
from uuid import UUID

from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone, translation

from supportbot import logs
from supportbot.agent.frame import is_own, tool_of
from supportbot.agent.records import Answer, Call, Plan, Round
from supportbot.agent.state import State
from supportbot.chat import bursts, cards, events, intake, metrics, small_talk
from supportbot.chat.answering import Response, Situation, new_turn, respond
from supportbot.chat.models import Conversation, Message
from supportbot.chat.replies import Reply
from supportbot.chat.runner import DATABASE_AWAY, TurnRunner
from supportbot.chat.staff_requests import ConversationDesk
from supportbot.config import config
from supportbot.planners.combined import CombinedPlanner
from supportbot.tools.context import Context
from supportbot.tools.registry import shop_tools

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=config.turn_seconds + 5)
MAX_ATTEMPTS = 4  # after that many deaths, the message itself may be the cause
FORGET_AFTER = timedelta(hours=1)  # "cancel it" after a long silence must not mean yesterday's order
HISTORY = 6


def answer_waiting(conversation_id: UUID, planner: CombinedPlanner, *, is_patient: bool = True) -> None:
    """Unless `is_patient` is false, a request that looks unfinished is left for a later task."""
    waiting = Message.objects.filter(conversation=conversation_id, waiting_since__isnull=False).order_by("number")
    while messages := bursts.first_turn(waiting.select_related("conversation__customer")[: bursts.MAX_MESSAGES]):
        if messages[0].conversation.attempts >= MAX_ATTEMPTS // 2:
            messages = messages[:1]  # one of them may be the cause, and the others should get their answers
        last = messages[-1]
        if last.conversation.leased_until and last.conversation.leased_until > timezone.now():
            return  # whoever holds the lease looks for more when done
        if claim(last.conversation):
            try:
                with logs.during_turn(last.pk):
                    reply = answer(messages, planner, is_patient)
            except bursts.Unfinished as unfinished:
                release(last.conversation)
                intake.enqueue(conversation_id, after=unfinished.seconds)
                return
            if reply and reply.number == last.number + 1:
                return  # nothing came in between, and whatever comes now brings its own task


@contextmanager
def unflushed() -> Iterator[None]:
    """Spare SQLite a wait for the disk. The reply's commit flushes these writes along with its own."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        yield
        return
    connection.cursor().execute("PRAGMA synchronous=NORMAL")
    try:
        yield
    finally:
        connection.cursor().execute("PRAGMA synchronous=FULL")


@unflushed()
def claim(conversation: Conversation) -> bool:
    """Fails if anything happened since `conversation` was read, so its memory is fresh when this succeeds."""
    unchanged = Conversation.objects.filter(
        pk=conversation.pk, last_number=conversation.last_number, leased_until=conversation.leased_until
    )
    conversation.leased_until = timezone.now() + LEASE
    return bool(unchanged.update(leased_until=conversation.leased_until, attempts=F("attempts") + 1))


@unflushed()
def release(conversation: Conversation) -> None:
    held = Conversation.objects.filter(pk=conversation.pk, leased_until=conversation.leased_until)
    held.update(leased_until=None, attempts=conversation.attempts)


def answer(messages: Sequence[Message], planner: CombinedPlanner, is_patient: bool) -> Message | None:
    conversation = messages[-1].conversation
    try:
        is_hopeless = conversation.attempts >= MAX_ATTEMPTS
        response = apology(conversation) if is_hopeless else consider(messages, planner, is_patient)
        reply = commit(messages, response)
    except (*DATABASE_AWAY, bursts.Unfinished):
        raise
    except Exception:
        logger.exception("failed, so the customer gets an apology")
        response = apology(conversation)
        reply = commit(messages, response)
    if reply:
        metrics.record(response.answer, seconds=(timezone.now() - messages[-1].created_at).total_seconds())
    return reply


@unflushed()
def consider(messages: Sequence[Message], planner: CombinedPlanner, is_patient: bool) -> Response:
    message, tools = messages[-1], shop_tools()
    conversation = message.conversation
    runner = TurnRunner(
        tools,
        Context(conversation.customer, ConversationDesk(conversation)),
        message,
        logged=list(message.calls.order_by("position")) if conversation.attempts else [],
        announce=cache(partial(events.announce, conversation.pk)),
    )
    situation = Situation(conversation.lang, history=cache(partial(history, message)))
    state = State.model_validate(conversation.memory)
    if state.at and message.created_at - state.at < FORGET_AFTER:
        # A tool may have left the settings since it was remembered.
        if all(tool_of(act.name) in tools for act in state.acts if is_own(act.name)):
            situation.state = state
        card = conversation.pressable_cards().filter(tool__in=tools).first()
        situation.card = Call(tool=card.tool, args=card.args) if card else None
    turn = new_turn(planner, "\n".join(each.text for each in messages), situation, runner)
    if is_patient:
        bursts.wait_for_rest(messages, turn, planner)
    return respond(planner, turn, runner)


def history(message: Message) -> list[tuple[str, str]]:
    replies = message.conversation.messages.filter(in_reply_to__isnull=False).order_by("-number")
    return [(reply.question, reply.text) for reply in replies.select_related("in_reply_to")[:HISTORY]][::-1]


def apology(conversation: Conversation) -> Response:
    with translation.override(conversation.lang):
        reply = Reply(small_talk.trouble(), choices=small_talk.staff_button(shop_tools()))
    state = State.model_validate(conversation.memory).offering(reply.choices)
    return Response(Answer([Round(Plan(), [])]), reply, conversation.lang, state, ends_card=False)


@transaction.atomic
def commit(messages: Sequence[Message], response: Response) -> Message | None:
    """Store the reply, unless the lease was lost or staff took over meanwhile."""
    message, ids = messages[-1], [each.pk for each in messages]
    held = Conversation.objects.filter(pk=message.conversation_id, leased_until=message.conversation.leased_until)
    if (conversation := held.select_for_update().first()) is None:
        return None
    conversation.leased_until, conversation.attempts = None, 0
    if conversation.memory != message.conversation.memory and conversation.staff_id is None:
        # A card was pressed meanwhile, or a proof given, so "I won't make that change" could be false: think again.
        conversation.attempts = 1  # which reuses the calls that were logged
        conversation.save(update_fields=["leased_until", "attempts"])
        return None
    were_waiting = Message.objects.filter(pk__in=ids, waiting_since__isnull=False).update(waiting_since=None)
    answer, is_cue = response.answer, message.role == Message.Role.CUE
    if not were_waiting or conversation.staff_id or (is_cue and not answer.tools):
        conversation.save(update_fields=["leased_until", "attempts"])
        return None

    if response.ends_card or answer.card:
        cards.withdraw_open(conversation)
    with translation.override(response.lang):
        card = cards.issue(conversation, answer.card, response.lang) if answer.card else None
    conversation.lang, conversation.memory = response.lang, response.state.model_dump(mode="json")
    reply = events.append(
        conversation,
        Message.Role.BOT,
        saving=("lang", "memory", "leased_until", "attempts"),
        text=response.reply.text,
        in_reply_to=None if is_cue else message,
        intent=answer.intent,
        planner=answer.plan.planner,
        card=card,
        extra=response.reply.extra | ({"answers": ids} if len(ids) > 1 else {}),
    )
    if response.state.queued and not (response.state.task or is_cue):
        intake.resume(conversation)  # the change before them was refused, so no press will bring them up
    return reply
