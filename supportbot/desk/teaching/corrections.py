"""Make a correction, and undo it. Workers read the lessons at every heartbeat, and the policies at every turn."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from orders.models import Policy
from supportbot.celery import app
from supportbot.chat import bus
from supportbot.chat.models import Lesson
from supportbot.desk.errors import Refused
from supportbot.desk.labels import meanings
from supportbot.desk.models import Correction
from supportbot.desk.teaching import doubts


@transaction.atomic
def correct(reply_ids: Collection[int], intent: str, teacher: User, policy: Policy | None = None) -> Correction:
    """Teach what the messages behind these replies meant; with no `intent`, only set them aside.

    `policy` is their answer, and may be a new one that is not saved yet.
    """
    if intent and intent not in meanings():
        raise Refused(_("The bot has no such tool."))
    chosen = doubts.doubtful_replies().filter(pk__in=reply_ids)
    list(chosen.select_for_update(of=["self"]))  # wait for a colleague's click, then look again
    if not (replies := list(chosen)):
        raise Refused(_("Tick at least one message that nobody has dealt with yet."))
    is_new = policy is not None and policy.pk is None
    if policy and is_new:
        policy.save()
    correction = Correction.objects.create(
        intent=intent, policy=policy, wrote_policy=is_new, teacher=teacher, is_measured=not intent
    )
    for first, *repeats in doubts.by_wording(replies).values():
        text, customer = " ".join(first.question.split()), first.conversation.customer
        lesson = Lesson.objects.create(text=text, intent=intent, customer=customer, policy=policy) if intent else None
        if policy:
            edit_questions(policy.pk, add=text)
        for reply in (first, *repeats):
            correction.examples.create(
                message=reply.in_reply_to, lesson=lesson if reply is first else None, before=doubts.reading_of(reply)
            )
    transaction.on_commit(ask_for_measurements)
    return correction


@transaction.atomic
def undo(correction: Correction) -> None:
    """Its messages return to the list. A policy that it wrote goes too, unless a later correction relies on it."""
    Lesson.objects.filter(example__correction=correction).delete()
    correction.delete()
    if correction.wrote_policy and correction.policy_id:
        heirs = Correction.objects.filter(policy=correction.policy_id)
        if not heirs.update(wrote_policy=True):
            Policy.objects.filter(pk=correction.policy_id).delete()


def withdraw_question(instance: Lesson, **_: object) -> None:
    """However a lesson ends, its copy among a policy's questions ends with it."""
    if instance.policy_id:
        edit_questions(instance.policy_id, remove=instance.text)


def edit_questions(policy_id: int, add: str = "", remove: str = "") -> None:
    for policy in Policy.objects.select_for_update().filter(pk=policy_id):
        questions = policy.questions.splitlines()
        if remove in questions:
            questions.remove(remove)
        policy.questions = "\n".join(filter(None, [*questions, add]))
        policy.save(update_fields=["questions"])


def ask_for_measurements() -> None:
    for pk in Correction.objects.filter(is_measured=False).values_list("pk", flat=True):
        with bus.if_up():
            app.send_task("supportbot.desk.tasks.measure", [pk], queue="turns", expires=30, ignore_result=True)
