"""Redis carries work, wake-ups and heartbeats. It holds no truth, so losing it only delays things."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import redis
from django.conf import settings
from kombu.exceptions import OperationalError

from supportbot.agent.tool import Json

CHANNEL = "supportbot:events"
TOTALS = "supportbot:totals"
HEARTBEAT_SECONDS = 2
TYPING_SECONDS = 3


@cache
def client() -> Any:
    return redis.Redis.from_url(settings.REDIS_URL, socket_connect_timeout=1, retry=None)


@contextmanager
def if_up() -> Iterator[None]:
    """For what the database will make good if Redis is away."""
    try:
        yield
    except (redis.RedisError, OperationalError):
        return


def wake(**news: object) -> None:
    """Tell every web process; `streams` says what they do with it."""
    with if_up():
        client().publish(CHANNEL, json.dumps(news, default=str))


def beat(queue: str, state: Json) -> None:
    with if_up():
        client().set(f"supportbot:worker:{queue}", json.dumps(state), ex=3 * HEARTBEAT_SECONDS)


def worker(queue: str) -> Json | None:
    """What a worker on this queue last said of itself, or None where none is up."""
    with if_up():
        return json.loads(client().get(f"supportbot:worker:{queue}") or "null")
    return None


def note_typing(conversation_id: object) -> None:
    with if_up():
        client().set(f"supportbot:typing:{conversation_id}", 1, ex=TYPING_SECONDS)


def is_typing(conversation_id: object) -> bool:
    with if_up():
        return bool(client().exists(f"supportbot:typing:{conversation_id}"))
    return False


def count(amounts: dict[str, float]) -> None:
    """Add to the totals behind /metrics, which every process shares."""
    with if_up():
        pipeline = client().pipeline(transaction=False)
        for name, amount in amounts.items():
            pipeline.hincrbyfloat(TOTALS, name, amount)
        pipeline.execute()


def totals() -> dict[str, float]:
    with if_up():
        return {name.decode(): float(amount) for name, amount in client().hgetall(TOTALS).items()}
    return {}


def is_up() -> bool:
    with if_up():
        return bool(client().ping())
    return False
