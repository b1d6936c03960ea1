"""The three kinds of Celery worker. All use threads: forking after torch has run would hang the child."""

import logging
import os
import threading
import time
import warnings
from collections.abc import Callable

from celery.exceptions import SecurityWarning
from django.db import close_old_connections

from supportbot.agent.tool import Json
from supportbot.celery import app
from supportbot.chat import bus, cards, loading, recovery
from supportbot.config import config
from supportbot.ops.memory import keep_what_is_loaded
from supportbot.planners.errors import ModelUnavailable
from supportbot.tools.registry import needs_local_model

logger = logging.getLogger(__name__)

TURN_THREADS = 2
CHORE_SECONDS = 30
CHORES = ["orders.tasks.tick", "supportbot.desk.tasks.tick", "supportbot.chat.tasks.tidy"]


def turns_worker() -> None:
    loading.planner().fast.reader.read("xin chào")  # the first reading is the slow one
    if bus.worker("turns") is None:
        recovery.take_over()
    repeat(bus.HEARTBEAT_SECONDS, lambda: bus.beat("turns", {}))
    repeat(bus.HEARTBEAT_SECONDS, loading.learn_lessons)
    repeat(4, recovery.requeue_stranded)
    repeat(4, cards.expire_overdue)
    # A turn that waits for the model holds a thread, and no more than `model_queue` may wait.
    consume("turns", TURN_THREADS + (config.model_queue if loading.planner().model else 0))


def model_worker() -> None:
    if not needs_local_model():
        print("With these settings the chat model has no work, so it is not loaded.", flush=True)
        threading.Event().wait()
    state: Json = {"loading": True, "model": None}
    repeat(bus.HEARTBEAT_SECONDS, lambda: bus.beat("model", state))
    os.nice(19)  # fast turns take the cores from the model whenever they need them
    while bus.worker("turns") is None:  # customers first
        time.sleep(0.5)
    try:
        state["model"] = loading.local_model().name
        print(f"The chat model is {state['model']}.", flush=True)
    except ModelUnavailable as error:
        print(error, flush=True)
    state["loading"] = False
    bus.beat("model", state)
    if state["model"]:
        consume("model", 1)
    else:
        threading.Event().wait()


def background_worker() -> None:
    def queue_chores() -> None:
        for chore in CHORES:
            with bus.if_up():
                app.send_task(chore, queue="background", expires=CHORE_SECONDS, ignore_result=True)

    os.nice(5)
    repeat(bus.HEARTBEAT_SECONDS, lambda: bus.beat("background", {}))
    repeat(CHORE_SECONDS, queue_chores)
    consume("background", 3)


def repeat(seconds: float, job: Callable[[], None]) -> None:
    def loop() -> None:
        while True:
            try:
                close_old_connections()
                job()
            except Exception as error:
                logger.warning("%s failed with %s; it will run again", job.__name__, type(error).__name__)
            time.sleep(seconds)

    threading.Thread(target=loop, daemon=True).start()


def consume(queue: str, threads: int) -> None:
    options = ["--without-gossip", "--without-mingle", "--without-heartbeat", "--loglevel=error"]
    warnings.filterwarnings("ignore", ".*superuser", SecurityWarning)  # it advises an option that `worker` lacks
    keep_what_is_loaded()
    app.worker_main(["--quiet", "worker", f"--queues={queue}", "--pool=threads", f"--concurrency={threads}", *options])


WORKERS = {"turns": turns_worker, "model": model_worker, "background": background_worker}
