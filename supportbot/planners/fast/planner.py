"""From a reading to the frame: which acts there are, how sure each is, and which spans belong to it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from supportbot.agent import thresholds
from supportbot.agent.frame import (
    HOLDING_BACK,
    LOOKUP,
    ON_GOODS,
    OTHER,
    OUT_OF_SCOPE,
    POLICIES,
    REQUEST_KINDS,
    SENDING_BACK,
    SMALL_TALK,
    SMALLTALK,
    SUPPLYING,
    TOOLS,
    Act,
    Note,
    Role,
    Span,
    tool_of,
)
from supportbot.agent.records import Plan, Turn
from supportbot.agent.shop import PolicyText
from supportbot.agent.text import blank
from supportbot.agent.tool import Spec
from supportbot.planners.fast import phrases
from supportbot.planners.fast.features import Vocabulary
from supportbot.planners.fast.lessons import Lessons
from supportbot.planners.fast.own_tools import OwnTools
from supportbot.planners.fast.policies import PolicyFinder
from supportbot.planners.fast.reader import Reader, Reading, Stretch
from supportbot.planners.fast.spans import NAMING, spans_of
from supportbot.resolving.orders import holding

LONG, MAX_SENTENCES = 40, 12  # words, and sentences
ASIDE = (*SMALL_TALK, "yes", "no", "never_mind")  # these complete nothing
CARDS = {"cancel": "cancel", "address": "address", "recipient": "recipient", "swap": "items", "add": "items"}
# Mistaking one of a family for another does no harm, so their chances count together.
FAMILIES = {
    **TOOLS,
    **dict.fromkeys(("list", "hurry", "redeliver", "missing"), LOOKUP),
    "fee": POLICIES,
    **dict.fromkeys(SENDING_BACK, "goods"),
    **dict.fromkeys((*SMALL_TALK, "yes"), SMALLTALK),
    **dict.fromkeys(OUT_OF_SCOPE, OTHER),
    **dict.fromkeys(SUPPLYING, "supplying"),
    **dict.fromkeys(("keep", "withdraw", "never_mind", "no"), "keep"),
}


@dataclass
class FastPlanner:
    reader: Reader
    own_tools: OwnTools
    lessons: Lessons
    policies: PolicyFinder

    @classmethod
    def load(cls, encoder: str, tools: Mapping[str, Spec], phrase_folders: Sequence[Path]) -> Self:
        reader = Reader(encoder)
        return cls(reader, OwnTools(reader, tools, phrases.load(phrase_folders)), Lessons(reader), PolicyFinder(reader))

    def plan(self, turn: Turn) -> Plan:
        plan = self.plan_alone(turn)
        if len(turn.text.split()) > LONG and not any(stands_alone(act) and act.name in TOOLS for act in plan.acts):
            # A long story may drown its request, so each sentence is read by itself.
            sentences = [each for each in re.split(r"\n|(?<=[.!?]) ", turn.text) if each.strip()][:MAX_SENTENCES]
            acts = [act for each in sentences for act in self.plan_alone(replace(turn, text=each)).acts]
            if any(stands_alone(act) and act.name in TOOLS for act in acts):
                return replace(plan, acts=[act for act in acts if stands_alone(act) or act.name in HOLDING_BACK])
        if not turn.state.unread or turn.state.task or plan.is_taught or any(map(stands_alone, plan.acts)):
            return plan
        together = self.plan_alone(replace(turn, text=f"{turn.state.unread}\n{turn.text}"))
        last = together.acts[-1]
        is_news = last.name in TOOLS and not (turn.state.last and tool_of(last.name) == LOOKUP)
        return together if is_news and stands_alone(last) and plan.acts[0].name not in ASIDE else plan

    def plan_alone(self, turn: Turn) -> Plan:
        reading = self.read(turn)
        spans = list(spans_of(reading, turn))
        options = acts_in(reading.whole, spans, turn)
        parts = with_shared_verbs([acts_in(part, spans, turn) for part in reading.parts], options[0])
        acts = [each for act in without_false_cuts(parts, options[0]) for each in by_destination(act)]
        if taught := self.lessons.applied(reading, options[0]):
            return Plan(overruled(acts, taught), options=[taught, *options], is_taught=True)
        if own := self.own_tools.read(reading, options[0]):
            options = sorted([own, *options], key=lambda act: -act.chance)
            acts = overruled(acts, own) if own.chance >= thresholds.SURE_OF_CHANGE else acts
        return Plan([self.with_shops_terms(act, turn) for act in acts], options=options)

    def read(self, turn: Turn) -> Reading:
        lines = [line for order in turn.shop.orders for line in order.lines]
        vocabulary = Vocabulary.of((line.product for line in lines), (line.variant for line in lines))
        codes = tuple((mention.start, mention.end) for mention in turn.shop.mentions(turn.text))
        return self.reader.read(turn.text, cue(turn), vocabulary, codes)

    def language(self, turn: Turn) -> str | None:
        """Names of streets, people and goods are no sign of it."""
        text = turn.text
        for role, start, end in self.read(turn).spans:
            text = blank(text, start, end) if role in (Role.ADDRESS, Role.NAME, Role.OLD, Role.VARIANT) else text
        return self.reader.language(text, is_first=not turn.state.at)

    def policy_for(self, question: str, turn: Turn) -> PolicyText | None:
        parts = (part for part in self.read(turn).parts if turn.text[part.start : part.end].strip() == question)
        index = self.policies.find(question, turn.shop.policies, next(parts, None))
        return None if index is None else turn.shop.policies[index]

    def with_shops_terms(self, act: Act, turn: Turn) -> Act:
        """What is off topic for most shops is not for one that has written a policy on it. Nor is their own order."""
        is_unclaimed = act.name in OUT_OF_SCOPE or (act.chance < thresholds.SURE and not turn.is_change(act.name))
        if (
            is_unclaimed
            and not turn.state.task
            and act.has(Role.CODE)
            and any(map(turn.shop.order, act.texts(Role.CODE)))
        ):
            return act.but(name="track", chance=1)
        if (
            is_unclaimed
            and (act.name not in ("product", "buy") or (act.has(Role.ORDER) and act.chance < thresholds.SURE_BESIDE))
            and act.chance < thresholds.BEYOND_DOUBT
            and any(holding(text, turn) for text in act.texts(*NAMING))
        ):
            return act.but(name="track", chance=1) if not turn.state.task else act
        if is_unclaimed and POLICIES in turn.tools and self.policies.has_plain_answer(act.words, turn.shop.policies):
            return act.but(name="policy", chance=1)
        return act


def overruled(acts: list[Act], whole: Act) -> list[Act]:
    """Another reading of the whole turn replaces the heads', but not what they found beside it or to leave alone."""
    if len(acts) > 1 and any(tool_of(act.name) == tool_of(whole.name) for act in acts):
        return [act.but(chance=1) if tool_of(act.name) == tool_of(whole.name) else act for act in acts]
    kept = [act for act in acts if act.name == "keep" and act.spans and len(acts) > 1]
    return [whole.but(spans=[span for span in whole.spans if all(span not in act.spans for act in kept)]), *kept]


def stands_alone(act: Act) -> bool:
    is_scrap = act.name in (*SUPPLYING, *OUT_OF_SCOPE, "story", "unclear") and not act.has(Role.CODE)
    return act.chance >= thresholds.SURE_OF_CHANGE and not is_scrap


def cue(turn: Turn) -> str:
    state = turn.state
    if turn.card and state.task:
        return "card return" if turn.card.tool == tool_of("return") else f"card {CARDS.get(state.task.name)}"
    return f"asked {state.asked.replace('product', 'item')}" if state.asked else f"after {state.after}"


def acts_in(stretch: Stretch, spans: Sequence[tuple[int, Span]], turn: Turn) -> list[Act]:
    """The likeliest act of each family, likeliest first."""
    families: dict[str, list[str]] = {}
    for name, _ in stretch.acts.most_common(12):
        families.setdefault(FAMILIES.get(name, name), []).append(name)
    own = [span for start, span in spans if stretch.start <= start < stretch.end]
    surest = max((span.chance for span in own if span.role in NAMING), default=0)
    own = [span for span in own if span.role not in NAMING or span.chance >= min(surest, thresholds.SECOND_GOODS)]
    # A change must account for every span, so one that has no use for a phone or an address is in doubt.
    roles = {span.role for span in own} - ({Role.PHONE} if turn.shop.is_guest else set())
    has_contact = bool(roles & {Role.PHONE, Role.NAME, Role.ADDRESS}) and Role.CODE not in roles
    acts = []
    for names in families.values():
        name = names[0]
        if name in REQUEST_KINDS and FAMILIES[name] == LOOKUP and stretch.acts[name] < thresholds.SURE_OF_REQUEST:
            is_delivery = (
                sum(stretch.acts[each] for each in names if each in REQUEST_KINDS) >= thresholds.SURE_OF_REQUEST
            )
            name = name if is_delivery else "track"
        kinds = stretch.kinds(name)
        chance: float = sum(stretch.acts[each] for each in names)
        if has_contact and name in ON_GOODS and chance < thresholds.BEYOND_DOUBT:
            chance /= 2
        words = turn.text[stretch.start : stretch.end].strip()
        act = Act(name=name, kind=max(kinds, key=kinds.__getitem__, default=""), words=words, spans=own, chance=chance)
        acts.append(without_false_pointers(act))
    acts.sort(key=lambda act: -act.chance)
    if acts[0].name == "fault" and stretch.acts["hurt"] >= thresholds.MAY_BE_HURT:
        acts.insert(0, acts[0].but(name="hurt"))
    return acts


def without_false_pointers(act: Act) -> Act:
    """Often "another" or "first" points at no order. In doubt, a lookup shows all and a change asks which."""
    if act.name in ("address", "recipient"):
        act = act.but(spans=[s for s in act.spans if s.role != Role.GOODS or s.chance >= thresholds.STRAY_GOODS])
    spans = [s for s in act.spans if s.role not in (Role.OTHER, Role.OLDEST) or s.chance >= thresholds.SURE_POINTER]
    is_unchanged = len(spans) == len(act.spans) or act.name not in TOOLS or len(act.spans) > 1
    return act if is_unchanged else act.but(spans=spans).noting(Note.NO_FOCUS)


def with_shared_verbs(readings: list[list[Act]], whole: Act) -> list[Act]:
    """In "cancel this and that", the second has no verb. It takes the first's, unless it may be an exception."""
    acts: list[Act] = []
    for act, *others in readings:
        may_be_kept = any(each.name in HOLDING_BACK and each.chance >= thresholds.POSSIBLE for each in (act, *others))
        is_one_request = acts and acts[-1].name == whole.name and whole.chance >= thresholds.ONE_REQUEST
        are_orders = acts and all(each.has(Role.CODE, Role.ORDER) for each in (acts[-1], act))
        if is_one_request and are_orders and act.chance < thresholds.SURE_BESIDE and not may_be_kept:
            act = act.but(name=whole.name, kind=whole.kind, chance=acts[-1].chance)
        acts.append(act)
    return acts


def without_false_cuts(parts: list[Act], whole: Act) -> list[Act]:
    """A text that reads surely as one act, and doubtfully in parts, is one act. So are two alike that name nothing."""
    if len(parts) == 1:
        return parts
    guards = any(part.name == "keep" and part.spans for part in parts)
    if not guards and min(part.chance for part in parts) < thresholds.SURE and whole.chance >= thresholds.SURE_BESIDE:
        return [whole]
    is_one = len({(part.name, part.kind) for part in parts}) == 1 and sum(bool(part.spans) for part in parts) < 2
    return [parts[0].but(words=whole.words, spans=whole.spans)] if is_one and parts[0].name != "policy" else parts


def by_destination(act: Act) -> list[Act]:
    """Goods, an address, other goods and another address are two requests, wherever the heads have cut."""
    order = "".join(
        "g" if span.role in (*NAMING, Role.CODE) else "a" if span.role == Role.ADDRESS else "-" for span in act.spans
    )
    if act.name != "address" or not (second := re.match(r"[g-]*g-*a[a-]*(g)[g-]*a", order)):
        return [act]
    return [act.but(spans=act.spans[: second.start(1)]), *by_destination(act.but(spans=act.spans[second.start(1) :]))]
