"""Half of all messages follow the customer's own last one. A turn is all that wait, and may wait for more."""

from collections.abc import Iterable, Sequence

from django.utils import timezone

from supportbot.agent.frame import LOOKUP, SMALL_TALK, Act, Role, is_own, tool_of
from supportbot.agent.records import Turn
from supportbot.agent.state import State
from supportbot.agent.thresholds import SURE
from supportbot.chat import bus
from supportbot.chat.models import Message
from supportbot.config import config
from supportbot.planners.combined import CombinedPlanner

MAX_MESSAGES = 12  # in one turn
MAX_WORDS = 110  # which, with their punctuation, the reader takes whole
MAX_WAIT = 20  # seconds from the first, however long they go on typing
QUESTIONS = (LOOKUP, "list_orders", "shipping_fee", "search_policies")
SHORT_ANSWERS = {*SMALL_TALK, "yes", "no", "never_mind", "press", "other"} - {"greeting"}


class Unfinished(Exception):
    def __init__(self, seconds: float) -> None:
        super().__init__(seconds)
        self.seconds = seconds


def first_turn(waiting: Iterable[Message]) -> list[Message]:
    """The customer's messages up to the next cue, as far as all their words will be read. A cue or a pick is alone."""
    messages, words = list(waiting), 0
    if len(messages) > 1 and State.model_validate(messages[0].conversation.memory).picked(messages[0].text):
        return messages[:1]
    for at, message in enumerate(messages):
        words += len(message.text.split())
        if message.role == Message.Role.CUE or words > MAX_WORDS:
            return messages[: max(at, 1)]
    return messages


def wait_for_rest(messages: Sequence[Message], turn: Turn, planner: CombinedPlanner) -> None:
    """Raises `Unfinished` where more is likely to come, with the seconds after which to look again."""
    if not (config.burst_seconds and turn.text) or len(messages) == MAX_MESSAGES or turn.state.picked(turn.text):
        return
    if len(messages) == 1 and is_whole(planner.fast.plan(turn).acts, turn):
        return
    since_first, since_last = ((timezone.now() - messages[at].created_at).total_seconds() for at in (0, -1))
    if since_last < config.burst_seconds:
        raise Unfinished(config.burst_seconds - since_last)
    if since_first < MAX_WAIT and bus.is_typing(messages[0].conversation_id):
        raise Unfinished(config.burst_seconds / 2)


def is_whole(acts: Sequence[Act], turn: Turn) -> bool:
    """A question is. So is a request that ends like a sentence, or says by its code what to do with which order."""
    last = acts[-1]
    if turn.text.endswith((".", "?", "!")) and not turn.text.endswith(".."):
        return last.name not in ("story", "greeting")
    if last.chance < SURE or last.name == "late":
        return False
    if last.name == "inform":
        return last.has(Role.CODE, Role.ORDER) or turn.state.asked in ("order", "item", "variant", "quantity")
    is_spelled_out = last.has(Role.CODE) and (last.name == "cancel" or len(last.spans) > 1)
    return tool_of(last.name) in QUESTIONS or last.name in SHORT_ANSWERS or is_own(last.name) or is_spelled_out
