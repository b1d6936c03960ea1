"""What a local model may write. A small one invents whatever it is free to, so it is held to what was typed."""

import re
from collections.abc import Iterator, Sequence

from supportbot.agent.tool import Argument, Source, Spec
from supportbot.planners.model.protocol import Slot
from supportbot.resolving.arguments import is_named, values_named

MAX_CALLS = 5
LIST = re.compile(r"\b(?:và|với|rồi|còn|and|also|then|plus)\b(?= \w+ \w| \w+day)|[&;]|\? \w")


def looks_like_list(text: str) -> bool:
    """Asking the model whether it has more to call costs a pass, so the message must give a reason."""
    return bool(LIST.search(text.lower()))


def likely_tools(specs: Sequence[Spec], text: str, codes: Sequence[str]) -> Sequence[Spec]:
    """A typed code is there to be used. So is a tool whose description gives, in brackets, a word that was typed."""
    return [spec for spec in specs if (codes and spec.order_argument) or is_named(spec, text)] or specs


def slots(spec: Spec, text: str, codes: Sequence[str], is_list: bool) -> Iterator[Slot]:
    for argument in spec.arguments:
        if argument.source is Source.ORDER and codes:
            yield Slot(name=argument.name, required=not is_list, options=list(codes[:MAX_CALLS]))
        elif argument.source is Source.QUOTE:
            yield Slot(name=argument.name, required=False, chunks=re.findall(r"\w+|\W", " ".join(text.split())))
        elif argument.source is None and (argument.required or may_be_given(argument, text)):
            named = values_named(argument.schema, text)[:MAX_CALLS] if argument.schema.get("type") == "string" else []
            yield Slot(
                name=argument.name, required=argument.required or bool(named), options=named, shape=argument.schema
            )


def may_be_given(argument: Argument, text: str) -> bool:
    item = argument.schema.get("items", argument.schema)
    if "enum" in item:
        return bool(values_named(argument.schema, text))
    return item.get("type") not in ("integer", "number") or any(character.isdigit() for character in text)
