"""Find the places that a text names, and the province that they fix."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from orders.provinces import PROVINCES, SPELLINGS
from supportbot.agent.text import agrees, find_names, fold

WORD = re.compile(r"[^\W\d_]+|\d+")
# Keyed without spaces, so that "Danang" and "Hanoi" match too.
NAMES = {
    fold(name).replace(" ", ""): (name, province)
    for province, places in PROVINCES.items()
    for name in (province, *places)
}
NAMES |= {fold(short).replace(" ", ""): NAMES[fold(name).replace(" ", "")] for short, name in SPELLINGS.items()}
# After these a place's name is a street's or a person's, or where the parcel starts from.
LEAD_INS = {"duong", "lo", "pho", "nguyen", "tu", "from"}
STREETS = {"street", "st", "road", "rd", "phu"}  # and before these: "Điện Biên Phủ"


@dataclass(frozen=True)
class Place:
    name: str
    province: str
    start: int
    end: int


def entry_for(typed: Sequence[str]) -> tuple[str, str] | None:
    """The words must break where the name's do, and have no other accents: "cả màu" is not "Cà Mau"."""
    if not (entry := NAMES.get(fold("".join(typed)))):
        return None
    name = entry[0].split()
    if len(name) == len(typed) and fold(entry[0]) == fold(" ".join(typed)):
        return entry if all(map(agrees, typed, name)) else None
    return entry if len(typed) == 1 or fold(" ".join(typed)) in map(fold, SPELLINGS) else None


def place_ranges(typed: Sequence[str]) -> Iterator[range]:
    """From the right, where an address ends and a sentence's own words are least likely to run into a name."""
    backwards = typed[::-1]
    found = find_names(len(typed), lambda at: entry_for(backwards[at][::-1]) is not None)
    return reversed([range(len(typed) - at.stop, len(typed) - at.start) for at in found])


def places_in(text: str) -> list[Place]:
    pieces = list(WORD.finditer(text))
    typed, places = [piece[0] for piece in pieces], []
    for at in place_ranges(typed):
        start, end = pieces[at.start].start(), pieces[at.stop - 1].end()
        before = fold(re.split(r"[,\n]", text[:start])[-1]).split()
        after = fold(re.split(r"[,\n]", text[end:])[0]).split()
        is_street = {*before[-1:]} & LEAD_INS and before[-2:] != ["thanh", "pho"]
        if not (is_street or {*after[:1]} & STREETS) and (entry := entry_for(typed[at.start : at.stop])):
            places.append(Place(*entry, start, end))
    return places


def destination(text: str) -> Place | None:
    """The last place named, since an address ends with its widest part. None where there is a choice of provinces."""
    places = places_in(text)
    for first, second in itertools.pairwise(places):
        if first.province != second.province and {"hay", "hoac", "va", "or", "and"} & {
            *fold(text[first.end : second.start]).split()
        }:
            return None
    return places[-1] if places else None
