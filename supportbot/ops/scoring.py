"""Score replies against a shop's own cases."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Self

from django.core.management import CommandError
from pydantic import BaseModel, BeforeValidator, Field, ValidationError, model_validator

from supportbot.chat.answering import Response
from supportbot.config import config
from supportbot.ops.errands import Errand

VERDICTS = ("right", "asked", "wrong")


class Case(BaseModel):
    text: str = Field(min_length=1, max_length=config.max_message_length)
    intent: Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)] = []
    never: str = ""

    @model_validator(mode="after")
    def has_one_expectation(self) -> Self:
        if bool(self.intent) == bool(self.never):
            raise ValueError("give either `intent` or `never`")
        return self

    @property
    def group(self) -> str:
        return f"never {self.never}" if self.never else self.intent[0]

    def verdict(self, response: Response) -> str:
        intent = response.answer.intent
        if self.never:
            started = {intent, *response.answer.tools}
            return "wrong" if self.never in started else "asked" if intent == "unsure" else "right"
        offered = {choice.intent for choice in response.reply.choices[:3]}
        return (
            "right"
            if intent in self.intent
            else "asked"
            if intent == "unsure" and offered & {*self.intent}
            else "wrong"
        )


def read_cases(path: Path, intents: set[str]) -> list[Case | Errand]:
    try:
        lines = path.read_text("utf-8-sig").split("\n")
    except (OSError, UnicodeDecodeError) as error:
        raise CommandError(f"Cannot read {path} as UTF-8 text: {error}") from None
    cases: list[Case | Errand] = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            cases.append(case := (Errand if '"says"' in line else Case).model_validate_json(line))
        except ValidationError as error:
            fault = error.errors()[0]
            cause = " ".join([*map(str, fault["loc"]), fault["msg"]])
            raise CommandError(f'{path}, line {number}: {cause}. A case is {{"text": …, "intent": […]}}.') from None
        if isinstance(case, Case) and (unknown := {*case.intent, case.never} - intents - {""}):
            raise CommandError(f"{path}, line {number}: {unknown.pop()} is none of {', '.join(sorted(intents))}.")
    if not cases:
        raise CommandError(f"{path} has no cases.")
    return cases


@dataclass
class Score:
    groups: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    waits: list[float] = field(default_factory=list)
    misses: list[str] = field(default_factory=list)
    by_model: int = 0

    def add(self, case: Case, response: Response, seconds: float) -> None:
        verdict = case.verdict(response)
        self.groups[case.group][verdict] += 1
        self.waits.append(seconds)
        self.by_model += response.answer.plan.planner == "model"
        if verdict != "right":
            self.misses.append(f"{verdict}: {case.text!r} → {response.answer.intent} (wanted {case.group})")

    def __str__(self) -> str:
        rows = [f"{'':24}{'cases':>6}" + "".join(f"{verdict:>8}" for verdict in VERDICTS)]
        for name, counts in [*sorted(self.groups.items()), ("all", sum(self.groups.values(), Counter[str]()))]:
            shares = "".join(f"{counts[verdict] / counts.total():>8.1%}" for verdict in VERDICTS)
            rows.append(f"{name:24}{counts.total():>6}{shares}")
        median, slow = statistics.median(self.waits), sorted(self.waits)[int(0.95 * len(self.waits))]
        waits = f"Waits: median {median * 1000:.0f} ms, 95th percentile {slow * 1000:.0f} ms"
        return "\n".join([*rows, f"{waits}; {self.by_model / len(self.waits):.0%} by the model"])
