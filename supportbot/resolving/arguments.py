"""Fill the arguments of a shop's own tool from the customer's words, by their types and annotations."""

import re
from typing import Any

from supportbot.agent.frame import Act
from supportbot.agent.text import fold, words
from supportbot.agent.tool import Argument, Finder, Json, Source, Spec

NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
YES, NO = {"yes", "y", "true", "ok", "co", "vang", "u", "dung"}, {"no", "n", "false", "khong", "ko", "k"}


def found_in(act: Act, spec: Spec) -> Json:
    values = {argument.name: value_of(argument, act.words) for argument in spec.arguments}
    return {name: value for name, value in values.items() if value is not None}


def value_of(argument: Argument, text: str) -> Any:
    """Only what is beyond doubt: anything else is left to the model, or asked for."""
    match argument.source:
        case Source.MESSAGE:
            return text
        case Finder(find):
            return find(text)
        case None if "enum" in argument.schema.get("items", argument.schema):
            messages = (fitted(values_named(argument.schema, line), argument.schema) for line in text.split("\n")[::-1])
            return next((value for value in messages if value is not None), None)
    return None


def answer_to(argument: Argument, text: str) -> Any:
    """The customer was asked for this argument, so the text is read as its value."""
    schema = argument.schema
    item = schema.get("items", schema)
    if "enum" in item or isinstance(argument.source, Finder):
        return value_of(argument, text)
    if item.get("type") == "boolean":
        typed = set(words(fold(text)))
        return False if typed & NO else True if typed & YES else None
    if item.get("type") in ("integer", "number"):
        return fitted([float(number) if "." in number else int(number) for number in NUMBER.findall(text)], schema)
    return [part.strip() for part in text.split(",")] if "items" in schema else text.strip()


def fitted(found: list[Any], schema: Json) -> Any:
    return (found or None) if "items" in schema else found[0] if len(found) == 1 else None


def values_named(schema: Json, text: str) -> list[Any]:
    """The enum's values that the text names, in its order. A description adds names: `Thứ Hai / thứ 2 = monday`."""
    typed, values = plain(text), schema.get("items", schema).get("enum", [])
    names = {plain(str(value)): value for value in values}
    for aliases, value in re.findall(r"([^,;:=]+)= *([^,;.]+)", schema.get("description", "")):
        if plain(value) in names:
            names |= dict.fromkeys(map(plain, aliases.split("/")), names[plain(value)])
    return list(dict.fromkeys(names[name] for name in sorted(names, key=typed.find) if name in typed))


def is_named(spec: Spec, text: str) -> bool:
    """The tool's description gives, in brackets, a word that was typed."""
    cues = ",".join(re.findall(r"\((.*?)\)", spec.description)).split(",")
    return any(cue and plain(cue) in plain(text) for cue in cues)


def plain(text: str) -> str:
    return f" {' '.join(words(fold(text)))} "
