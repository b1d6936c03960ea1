"""Join the pieces of an address, and put right one part of it. Every part stays as it was typed."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from rapidfuzz import fuzz

from orders.provinces import PROVINCES
from supportbot.agent.frame import Role, Span
from supportbot.agent.text import fold
from supportbot.resolving.places import destination, places_in


class Level(IntEnum):
    """From the narrowest to the widest, as an address is written."""

    UNIT = 0  # a floor, room, building or landmark
    HOUSE = 1  # a number or an alley, with no street
    STREET = 2  # or a hamlet
    WARD = 3
    NAMED = 4  # a name with no word for its level
    DISTRICT = 5
    PROVINCE = 6


BUILDING = r"(?:toa nha|toa|chung cu|cc|tower|building|apartment)"
NAMED_BUILDING = rf"\b{BUILDING} (?!nha)[a-z]{{3}}|[a-z]{{3}} (?:tower|building)$"
# How a part of each level begins, without accents.
OPENINGS = {
    Level.UNIT: rf"(?:tang|lau|phong|can|cong|floor|room|apt|flat|unit|suite|level)\W*(?:so )?[a-z]{{0,2}}\d"
    rf"|{BUILDING}\b"
    r"|(?:tang (?:tret|ham)|can ho|cong (?:sau|truoc|chinh|phu|mau)|block|gan|canh|doi dien|near|opposite|next to)\b"
    r"|(?:tang|lau) (?:mot|hai|ba|bon|nam)$|p\.? ?\d{3}|\w+ floor|\D+ (?:tower|building)$",
    Level.HOUSE: r"(?:(?:so|sn|nha|no|number|house|ngo|ngach|hem|kiet|lo|k|alley|lane)?\.? ?[a-z]?\d[\w/-]*+ ?+)++$",
    Level.STREET: r"(?:so|sn|nha|ngo|ngach|hem|kiet|lo|duong|pho|thon|ap|xom|ban|to|khu|khom|doi|kp|tdp|lang)\b"
    r"|[a-z]?\d|.* (?:street|st|road|rd)$",
    Level.WARD: r"(?:phuong|xa|thi tran|tt|p|f|ward)\b|[pf]\d|.* ward$",
    Level.DISTRICT: r"(?:quan|huyen|thi xa|tx|q|h|district)\b|q\d|.* district$",
}
NEW_PART = re.compile(r"(?<=\s)(?:(?:phường|xã|quận|huyện|tỉnh|thành phố|thị trấn|thị xã|tp)\b|[pq]\.|[pq]\d)", re.I)
NUMBER = re.compile(r"[a-z]?\d[\w/-]*", re.IGNORECASE)
ALIKE = 60  # of 100


@dataclass(frozen=True)
class Part:
    text: str
    level: Level


def level_of(text: str) -> Level:
    plain, places = fold(text), places_in(text)
    if places and re.fullmatch(r"(?:(?:tinh|tp|thanh pho)\W*)?", fold(text[: places[0].start])):
        name = places[0].name
        is_wide = name in PROVINCES or name.isupper() or name == "Sài Gòn" or plain.startswith("tinh")
        return Level.PROVINCE if is_wide else Level.DISTRICT
    return next((level for level, opening in OPENINGS.items() if re.match(opening, plain)), Level.NAMED)


def parts_of(address: str) -> list[Part]:
    texts = []
    for text in re.split(r"\s*(?:,|\n| - )\s*", address):
        cuts = {found.start() for found in NEW_PART.finditer(text)}
        for place in places_in(text):  # "18 Chùa Láng Đống Đa Hà Nội", but not "18 Đống Đa" or "tp Huế"
            if len(text[max((cut for cut in cuts if cut < place.start), default=0) : place.start].split()) > 2:
                cuts.add(place.start)
        edges = [0, *sorted(cuts), len(text)]
        texts += [text[start:end].strip() for start, end in itertools.pairwise(edges)]
    return [Part(text, level_of(text)) for text in texts if text]


def is_whole(address: str) -> bool:
    """It has a street or a hamlet, and a place that fixes the province."""
    if (place := destination(address)) is None:
        return False
    levels = [part.level for part in parts_of(address[: place.start])]
    is_numbered = re.search(
        r"\d\S*[ ,]+(?!(?:phuong|quan|xa|huyen|tp|tinh)\b)[a-z]+ [a-z]", fold(address[: place.start])
    )
    has_name = Level.NAMED in levels and (Level.HOUSE in levels or Level.UNIT in levels or len(levels) > 2)
    return Level.STREET in levels or has_name or bool(is_numbered and Level.UNIT in levels)


def joined(spans: Sequence[Span], current: str) -> str | None:
    """`current` is the order's address, which a floor or a corrected part builds on. None where that is in doubt."""
    olds = [span.text for span in spans if span.role == Role.OLD]
    pieces = [span for span in spans if span.role == Role.ADDRESS]
    levels = {part.level for piece in pieces for part in parts_of(piece.text)}
    is_amendment = levels <= {Level.UNIT, Level.HOUSE} and all(
        len(NUMBER.findall(p.text)) < 2 or level_of(p.text) == Level.UNIT for p in pieces
    )
    # A building or a place with a name of its own is somewhere else.
    is_amendment &= not any(places_in(p.text) or re.search(NAMED_BUILDING, fold(p.text)) for p in pieces)
    names_part = len(pieces) == 1 and any(swapped(current, old, pieces[0].text) for old in olds)
    address: str | None = current if current and (is_amendment or names_part) else ""
    for piece in pieces:
        text, is_fix = " ".join(piece.text.split()).strip(" ,"), piece.corrects or address == current
        is_begun = destination(address or "") or any(part.level == Level.STREET for part in parts_of(address or ""))
        if not address or (is_whole(text) and (is_fix or is_begun)):
            address = text
        else:
            swaps = (swapped(address, old, text) for old in olds if is_fix)
            address = next(filter(None, swaps), None) or with_piece(address, text, is_fix)
        if address is None:
            return None
    return address


def swapped(address: str, old: str, new: str) -> str | None:
    """With `new` where `old` stands. They must be parts of the same sort, so that a street never replaces a number."""
    if level_of(new) == level_of(old) == Level.HOUSE:
        old, new = NUMBER.findall(old)[-1], NUMBER.findall(new)[-1]
    elif len(parts_of(new)) > len(parts_of(old)) or (NUMBER.search(new) and level_of(new) != level_of(old)):
        return None
    elif level_of(new) == Level.STREET and NUMBER.search(new) and not {*fold(old).split()} & {*fold(new).split()}:
        return None  # another house in another street may well be in another ward
    found = re.search(rf"(?<![\w/]){re.escape(fold(old))}(?![\w/])", fold(address))
    if found is None or len(fold(address)) != len(address):
        return None
    start = found.start()
    if (label := new.split()[0]) and fold(address[:start]).endswith(f"{fold(label)} "):
        start -= len(label) + 1  # "phường" is in the new words too
    return address[:start] + new + address[found.end() :]


def with_piece(address: str, piece: str, is_fix: bool) -> str | None:
    parts = parts_of(address)
    for new in parts_of(piece):
        if any(fold(new.text) == fold(part.text) for part in parts):
            continue
        at = place_of(new, parts, is_fix)
        if at is not None and new.level == Level.HOUSE and parts[at].level == Level.STREET:
            parts[at] = Part(renumbered(parts[at].text, new.text), Level.STREET)
        elif at is not None:
            parts[at] = new
        elif is_fix and new.level == Level.NAMED:
            return None
        else:
            wider = [at for at, part in enumerate(parts) if part.level > new.level]
            # A name that follows a number is its street; any other goes as late as it can.
            is_late = new.level == Level.NAMED and not is_whole(address)
            parts.insert(
                len(parts) if is_late and parts[-1].level != Level.PROVINCE else min(wider, default=len(parts)), new
            )
    return ", ".join(part.text for part in parts)


def place_of(new: Part, parts: Sequence[Part], is_fix: bool) -> int | None:
    """The part that this one replaces."""
    same = [at for at, part in enumerate(parts) if part.level == new.level]
    if new.level == Level.UNIT:
        return next((at for at in same if label(parts[at]) == label(new)), None)
    if new.level == Level.HOUSE:
        return next(
            (
                at
                for at, part in enumerate(parts)
                if part.level in (Level.HOUSE, Level.STREET) and (is_fix or part.level == Level.STREET)
            ),
            None,
        )
    if new.level in (Level.WARD, Level.PROVINCE) and same and (is_fix or new.level == Level.WARD):
        return same[-1]
    numbered = [at for at in same if parts[at].text[0].isdigit()]
    if new.level == Level.STREET and new.text[0].isdigit() and numbered:  # no address has two house numbers
        return numbered[0]
    if not is_fix:
        return None
    if same and new.level != Level.NAMED:
        return same[0]
    named = [at for at, part in enumerate(parts) if part.level == Level.NAMED]
    alike = max(range(len(parts)), key=lambda at: fuzz.ratio(fold(new.text), fold(parts[at].text)))
    if fuzz.ratio(fold(new.text), fold(parts[alike].text)) >= ALIKE and parts[alike].level != Level.STREET:
        return alike
    return named[-1] if len(named) == 1 and new.level != Level.STREET else None


def label(part: Part) -> str:
    return next((word for word in fold(part.text).split() if word.isalpha()), "")


def renumbered(street: str, house: str) -> str:
    """An alley's number replaces that alley's; any other, the house's. A street with none gains it."""
    *lead_in, number = house.split()
    alley = re.search(rf"\b{re.escape(lead_in[-1])} ({NUMBER.pattern})", street, re.IGNORECASE) if lead_in else None
    if alley and len(NUMBER.findall(house)) == 1:
        return street[: alley.start(1)] + number + street[alley.end(1) :]
    own = re.match(rf"(?:(?:số nhà|số|so|sn) )?({NUMBER.pattern})", street, re.IGNORECASE)
    if own and len(NUMBER.findall(house)) == 1 and not re.search(r"ngo|ngach|hem|kiet", fold(house)):
        return street[: own.start(1)] + number + street[own.end(1) :]
    return f"{house} {street[own.end() :].strip() if own and re.match(r'(?:so )?[0-9]', fold(house)) else street}"
