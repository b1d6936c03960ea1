"""Prometheus metrics. All but the open streams are the whole shop's, so any web process gives the same."""

from collections.abc import Iterator
from itertools import accumulate

from django.db.models import Count, Min
from django.utils import timezone
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from supportbot.agent.tool import Outcome
from supportbot.chat import bus, metrics
from supportbot.chat.hub import hub
from supportbot.chat.models import Message, StaffRequest
from supportbot.ops import health
from supportbot.ops.workers import WORKERS


class Metrics(Collector):
    def collect(self) -> Iterator[Metric]:
        database_is_up = health.database_is_up()
        up = GaugeMetricFamily("supportbot_up", "Whether a part answers", labels=["part"])
        workers = {f"{queue}_worker": bus.worker(queue) is not None for queue in WORKERS}
        for part, is_up in {"database": database_is_up, "redis": bus.is_up(), **workers}.items():
            up.add_metric([part], is_up)
        yield up
        yield GaugeMetricFamily("supportbot_open_conversations", "With a stream on this process", len(hub.listeners))
        yield from totals()
        if database_is_up:
            yield from backlog()


def totals() -> Iterator[Metric]:
    counted = bus.totals()
    turns = HistogramMetricFamily("supportbot_turn_seconds", "From a message to its reply", labels=["planner"])
    for planner in ("fast", "model"):
        counts = accumulate(counted.get(f"turns {planner} {bound}", 0) for bound in metrics.BUCKETS)
        buckets = list(zip(map(floatToGoString, metrics.BUCKETS), counts, strict=True))
        turns.add_metric([planner], buckets, counted.get(f"seconds {planner}", 0))
    yield turns
    calls = CounterMetricFamily("supportbot_calls", "Tool calls made in turns", labels=["outcome"])
    for outcome in Outcome:
        calls.add_metric([outcome], counted.get(f"calls {outcome}", 0))
    yield calls


def backlog() -> Iterator[Metric]:
    waiting = Message.objects.filter(waiting_since__isnull=False).aggregate(n=Count("pk"), since=Min("waiting_since"))
    longest = (timezone.now() - waiting["since"]).total_seconds() if waiting["since"] else 0
    yield GaugeMetricFamily("supportbot_waiting_messages", "Messages not answered yet", waiting["n"])
    yield GaugeMetricFamily("supportbot_longest_wait_seconds", "The age of the oldest of them", longest)
    requests = StaffRequest.objects.filter(state=StaffRequest.State.OPEN).count()
    yield GaugeMetricFamily("supportbot_open_requests", "Requests that wait for staff", requests)
