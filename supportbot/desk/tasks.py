import logging

from celery import shared_task
from django.utils import timezone

from orders.models import Shop
from supportbot.chat import loading
from supportbot.desk import mail, takeover
from supportbot.desk.figures import counting
from supportbot.desk.privacy import retention
from supportbot.desk.teaching import corrections, effects

logger = logging.getLogger(__name__)

# A day is counted before retention can erase it.
CHORES = [
    takeover.release_abandoned,
    corrections.ask_for_measurements,
    mail.announce_requests,
    counting.count_days,
    retention.enforce,
]


@shared_task
def tick() -> None:
    """Every chore is safe to run on several machines at once, and one that fails holds up no other."""
    with timezone.override(Shop.current().time_zone):
        for chore in CHORES:
            try:
                chore()
            except Exception as error:
                logger.warning("%s failed with %s; it will run again", chore.__name__, type(error).__name__)


@shared_task  # sent to the turns workers, which hold the planner
def measure(correction_id: int) -> None:
    effects.measure(correction_id, loading.planner())
