from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import joblib
import torch

T = TypeVar("T")
R = TypeVar("R")


def usable_cores() -> int:
    """Within a container's quota, and no more than eight: beyond that, memory is the limit."""
    return min(joblib.cpu_count(), 8)


def on_all_cores(job: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """A core for each job. Left to share out each small operation, torch is many times slower on a busy machine."""
    with ThreadPoolExecutor(usable_cores(), initializer=torch.set_num_threads, initargs=(1,)) as pool:
        return list(pool.map(job, items))
