"""The spans of a turn: those that the heads marked, put right by what code reads more surely."""

import re
from collections.abc import Iterator, Sequence

from supportbot.agent.frame import Role, Span
from supportbot.agent.records import Turn
from supportbot.agent.text import PHONE
from supportbot.planners.fast.reader import Reading

NUMBERED = (Role.ADDRESS, Role.PHONE, Role.AMOUNT, Role.UNDER, Role.VARIANT, Role.WEIGHT)  # no code lies in these
NAMING = (Role.GOODS, Role.ORDER)

Marked = tuple[Role, int, int]


def spans_of(reading: Reading, turn: Turn) -> Iterator[tuple[int, Span]]:
    """With where each starts. Codes and phones have a shape, which code reads more surely than the heads do."""
    text, mentions = turn.text, turn.shop.mentions(turn.text)
    found = with_whole_reasons(reading.spans, text, min((mention.start for mention in mentions), default=len(text)))
    for phone in PHONE.finditer(text):
        if not any(mention.start < phone.end() and phone.start() < mention.end for mention in mentions):
            is_old = any(role == Role.OLD and start <= phone.end() - 1 < end for role, start, end in found)
            found = [*without(found, *phone.span(), text), (Role.OLD if is_old else Role.PHONE, *phone.span())]
    codes = []
    for mention in mentions:
        is_bare = text[mention.start : mention.end].isdigit()
        around = [(start, end) for role, start, end in found if role in NUMBERED and start <= mention.start < end]
        if not around or (turn.shop.order(mention.code) and (not is_bare or around == [(mention.start, mention.end)])):
            found = list(without(found, mention.start, mention.end, text))
            codes.append((mention.start, Span(role=Role.CODE, text=mention.code)))
    yield from sorted(
        [
            *codes,
            *((start, span_at(role, start, end, reading, text)) for role, start, end in found),
        ],
        key=lambda pair: pair[0],
    )


def with_whole_reasons(spans: Sequence[Marked], text: str, first_code: int) -> list[Marked]:
    """Once the goods or the order are named, a thing or a number that runs on from a reason is a part of it."""
    found: list[Marked] = []
    for role, start, end in spans:
        if found and found[-1][0] == Role.REASON and role in (Role.GOODS, Role.COUNT):
            _, left, right = found[-1]
            is_named = first_code < left or any(each in NAMING for each, _, _ in found)
            if is_named and text[right:start] == " ":
                found[-1] = (Role.REASON, left, end)
                continue
        found.append((role, start, end))
    return found


def span_at(role: Role, start: int, end: int, reading: Reading, text: str) -> Span:
    typed = text[start:end]
    for word in reading.words if role in (*NAMING, Role.VARIANT) else ():
        is_telex = word.typed.isascii() and not word.spelled.isascii() and len(word.spelled) < len(word.typed)
        typed = typed.replace(word.typed, word.spelled) if is_telex and start <= word.start < end else typed
    if role == Role.NAME:  # a word in lower case is no part of a full name in capitals
        first, *rest = typed.split()
        typed = " ".join(rest) if first.islower() and len(rest) > 2 and all(map(str.istitle, rest)) else typed
    return Span(role=role, text=typed, chance=reading.chances.get(start, 1))


def without(spans: Sequence[Marked], start: int, end: int, text: str) -> Iterator[Marked]:
    """An address keeps what lies on either side of the hole. Any other span that touches it goes, a reason excepted."""
    for role, left, right in spans:
        if right <= start or end <= left or role == Role.REASON:
            yield role, left, right
        elif role == Role.ADDRESS:
            sides = (re.compile(r"\w.*\w", re.DOTALL).search(text, *side) for side in ((left, start), (end, right)))
            yield from ((role, *side.span()) for side in sides if side)
