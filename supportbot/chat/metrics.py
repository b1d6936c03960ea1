"""What operators learn of a turn: one log line, and totals for /metrics. Neither holds anything that was typed."""

import logging
from collections import Counter

from supportbot.agent.records import Answer
from supportbot.chat import bus

logger = logging.getLogger(__name__)

BUCKETS = (0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, float("inf"))


def record(answer: Answer, seconds: float) -> None:
    """`seconds` run from accepting the message to storing its reply."""
    planner = answer.plan.planner
    logger.info("planner=%s intent=%s ms=%.0f", planner, answer.intent, 1000 * seconds)
    bucket = next(bound for bound in BUCKETS if seconds <= bound)
    calls = Counter(f"calls {step.outcome}" for step in answer.steps)
    bus.count({f"turns {planner} {bucket}": 1, f"seconds {planner}": seconds, **calls})
