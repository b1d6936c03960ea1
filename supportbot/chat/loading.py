"""Load the planners and models that the settings ask for, once in each process that needs them."""

from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings
from django.db.models import Count, Max

from supportbot.chat.model_queue import Limited, QueuedModel
from supportbot.chat.models import Lesson
from supportbot.config import config
from supportbot.planners.combined import CombinedPlanner
from supportbot.planners.model.protocol import ChatModel
from supportbot.tools.registry import Toolbox, needs_local_model, phrase_folders, shop_tools, specs_of

if TYPE_CHECKING:
    from supportbot.planners.model.local.model import LocalModel


@cache
def planner() -> CombinedPlanner:
    """A worker's: the local model is reached through its queue."""
    model = remote_model() or (QueuedModel() if needs_local_model() else None)
    return build_planner(config.planner, shop_tools(), Limited(model, config.model_queue) if model else None)


def build_planner(mode: str, tools: Toolbox, model: ChatModel | None) -> CombinedPlanner:
    from supportbot.planners.fast.planner import FastPlanner  # torch: the web process never pays for it

    fast = FastPlanner.load(config.encoder, specs_of(tools), phrase_folders(tools))
    return CombinedPlanner(mode, fast, model, words_replies=config.replies == "model")


def learn_lessons(learner: CombinedPlanner | None = None) -> None:
    lessons = (learner or planner()).fast.lessons
    version = tuple(Lesson.objects.aggregate(Count("pk"), Max("pk"), Max("created_at")).values())  # none is ever edited
    if version != lessons.version:
        lessons.teach(list(Lesson.objects.order_by("pk").values_list("text", "intent")), version)


def remote_model() -> ChatModel | None:
    if config.model_url is None:
        return None
    from supportbot.planners.model.remote import RemoteModel

    return RemoteModel(str(config.model_url), config.model_key, config.model[0], config.model_extra_body)


@cache
def local_model() -> "LocalModel":
    return load_local_model(shop_tools())


def load_local_model(tools: Toolbox) -> "LocalModel":
    from supportbot.planners.model.local import loading

    return loading.choose(config.model, specs_of(tools), config.model_precision, settings.DATA_DIR / "model.json")
