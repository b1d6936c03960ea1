"""What a tool is. Planners get a `Spec`, which describes it; only the runner and the button get the `Tool`."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, IntEnum, StrEnum, auto
from functools import cached_property
from typing import Any

from pydantic import BaseModel, ConfigDict

Json = dict[str, Any]


class Outcome(StrEnum):
    OK = "ok"
    NOT_FOUND = "not_found"
    INVALID = "invalid"
    REFUSED = "refused"
    NEEDS_CONFIRMATION = "needs_confirmation"
    ERROR = "error"


class Refusal(Exception):
    """Raised by a tool that will not do what was asked. The planner and customer see `facts`; only staff see `note`."""

    def __init__(self, reason: str, outcome: Outcome = Outcome.REFUSED, *, note: str = "", **facts: Any) -> None:
        super().__init__(reason)
        self.outcome, self.note, self.facts = outcome, note, {"reason": reason, **facts}


class Source(Enum):
    """Where an argument's value comes from. Write it in the annotation: `Annotated[str, Source.QUOTE]`."""

    ORDER = auto()  # a code that the customer typed, or an order that they pointed at
    QUOTE = auto()  # a part of their message, exactly as typed
    MESSAGE = auto()  # their whole message
    SHOP = auto()  # for built-in tools: their words, once matched against the shop's data


@dataclass(frozen=True)
class Finder:
    """An annotation that reads an argument from a message, or gives None."""

    find: Callable[[str], Any]


class Fit(IntEnum):
    """How likely it is that a request means a given order."""

    NONE = 0
    NEAR = 1  # probably meant, though it will be refused
    GOOD = 2


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, allow_inf_nan=False)


@dataclass(frozen=True)
class Argument:
    name: str
    required: bool
    source: Source | Finder | None
    schema: Json


@dataclass(frozen=True)
class Spec:
    name: str
    description: str
    arguments: tuple[Argument, ...]
    changes: bool
    is_final: bool  # its result answers the customer, so the planner need not see it

    def named(self, source: Source) -> list[str]:
        return [argument.name for argument in self.arguments if argument.source is source]

    @cached_property
    def order_argument(self) -> str | None:
        return next(iter(self.named(Source.ORDER)), None)

    def missing(self, args: Json) -> list[str]:
        return [argument.name for argument in self.arguments if argument.required and argument.name not in args]

    def as_function(self) -> Json:
        """In the form that chat models are trained on."""
        parameters = {
            "type": "object",
            "properties": {argument.name: argument.schema for argument in self.arguments},
            "required": self.missing({}),
        }
        function = {"name": self.name, "description": self.description, "parameters": parameters}
        return {"type": "function", "function": function}


def describe(model: type[BaseModel]) -> tuple[Argument, ...]:
    schema = model.model_json_schema()
    return tuple(
        Argument(
            name,
            field.is_required(),
            next((note for note in field.metadata if isinstance(note, Source | Finder)), None),
            compact(schema["properties"][name], schema.get("$defs", {})),
        )
        for name, field in model.model_fields.items()
    )


def compact(schema: Any, definitions: Json) -> Any:
    """Without titles, references and `or null`: they cost tokens and confuse small models."""
    if isinstance(schema, list):
        return [compact(item, definitions) for item in schema]
    if not isinstance(schema, dict):
        return schema
    schema = dict(schema)
    if reference := schema.pop("$ref", None):
        schema = definitions[reference.rpartition("/")[2]] | schema
    if len(kinds := [kind for kind in schema.get("anyOf", []) if kind != {"type": "null"}]) == 1:
        del schema["anyOf"]
        return compact(kinds[0] | schema, definitions)
    noise = {key for key, value in schema.items() if value is None or (key == "title" and isinstance(value, str))}
    return {key: compact(value, definitions) for key, value in schema.items() if key not in noise}
