"""The shop's tools by name: the built-in ones, and those named in SUPPORTBOT_TOOLS."""

import inspect
import pkgutil
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from django.core.exceptions import ImproperlyConfigured

from supportbot.agent.frame import TOOLS
from supportbot.agent.tool import Spec
from supportbot.config import config
from supportbot.tools.base import Tool
from supportbot.tools.functions import FunctionTool, from_function

Toolbox = dict[str, Tool[Any]]

BUILT_IN = [
    f"supportbot.tools.{name}"
    for name in (
        *("tradonhang", "list_orders", "cancel_order", "change_address", "change_recipient", "change_items"),
        *("request_return", "withdraw_request", "shipping_fee", "search_policies", "contact_staff"),
    )
]


@cache
def shop_tools() -> Toolbox:
    return load([*BUILT_IN, *config.tools])


def load(names: Iterable[str]) -> Toolbox:
    """Each name is a function, a `Tool` class, or a module of them. A later tool replaces an earlier namesake."""
    tools: Toolbox = {}
    for name in names:
        try:
            found = list(tools_in(pkgutil.resolve_name(name)))
            if not found or not all(tool.spec.description for tool in found):
                raise ValueError("it must be a documented function or Tool class, or a module of them")
        except Exception as error:
            raise ImproperlyConfigured(f"Fix the tool {name}: {error}.") from error
        tools |= {tool.name: tool for tool in found}
    return tools


def tools_in(thing: object) -> Iterator[Tool[Any]]:
    if inspect.ismodule(thing):
        for name, member in vars(thing).items():
            is_its_own = getattr(member, "__module__", None) == thing.__name__ and not name.startswith("_")
            # A module with Tool classes keeps its functions as helpers.
            if is_its_own and (is_tool_class(member) or not any(map(is_tool_class, vars(thing).values()))):
                yield from tools_in(member)
    elif inspect.isfunction(thing):
        yield from_function(thing)
    elif is_tool_class(thing):
        yield thing()  # type: ignore[operator]


def is_tool_class(thing: object) -> bool:
    return inspect.isclass(thing) and issubclass(thing, Tool) and hasattr(thing, "name")


def specs_of(tools: Toolbox) -> dict[str, Spec]:
    return {name: tool.spec for name, tool in tools.items()}


def phrase_folders(tools: Toolbox) -> list[Path]:
    """Phrases lie in a `phrases` folder beside the tool's module."""
    sources = [tool.function if isinstance(tool, FunctionTool) else type(tool) for tool in tools.values()]
    return sorted({Path(inspect.getfile(source)).with_name("phrases") for source in sources})


def needs_local_model(mode: str = "", tools: Toolbox | None = None) -> bool:
    """`auto` pays for the chat model only where it has work."""
    mode = mode or config.planner
    if config.model_url or config.replies == "model" or mode != "auto":
        return not config.model_url and (mode == "model" or config.replies == "model")
    own = {name: tool for name, tool in (tools or shop_tools()).items() if type(tool).__module__ not in BUILT_IN}
    return "model" in config.model_fields_set or any(
        not all(argument.source for argument in tool.spec.arguments)
        or (
            name not in TOOLS.values()
            and not any(path for folder in phrase_folders({name: tool}) for path in folder.glob(f"{name}.*.txt"))
        )
        for name, tool in own.items()
    )
