import logging
from uuid import UUID

from celery import shared_task
from django.contrib.sessions.models import Session
from django.utils import timezone

from supportbot.agent.tool import Json
from supportbot.chat import loading, model_queue, turns
from supportbot.chat.models import Usage
from supportbot.chat.runner import DATABASE_AWAY

logger = logging.getLogger(__name__)


@shared_task
def answer(conversation_id: str) -> None:
    try:
        if loading.planner().fast.lessons.by_text:  # one that was undone must not last until the next heartbeat
            loading.learn_lessons()
        turns.answer_waiting(UUID(conversation_id), loading.planner())
    except DATABASE_AWAY as error:
        logger.warning("a turn will be recovered once the database is back: %s", type(error).__name__)


@shared_task
def generate(job: Json, reply_key: str, expires_at: float) -> None:
    model_queue.serve(loading.local_model(), job, reply_key, expires_at)


@shared_task
def tidy() -> None:
    Usage.objects.filter(resets_at__lt=timezone.now()).delete()
    Session.objects.filter(expire_date__lt=timezone.now()).delete()
