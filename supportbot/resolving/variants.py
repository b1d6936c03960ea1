"""Match sizes, colours and models to a product's variants. A variant's name has a part for each: "Đen, M"."""

import re
from collections.abc import Iterable, Sequence

from supportbot.agent import thresholds
from supportbot.agent.text import agrees, fold
from supportbot.resolving.goods import Likeness

PIECE = re.compile(r"\d+(?:[.,]\d+)?|[^\W\d_]+")
LABELS = {
    "size",
    "sz",
    "sai",
    "co",
    "so",
    "mau",
    "colour",
    "color",
    "loai",
    "vi",
    "mui",
    "ban",
    "the",
    "a",
    "in",
    "one",
}
SIZES = ["xxs", "xs", "s", "m", "l", "xl", "xxl", "xxxl"]
SIZE_NAMES = {
    "2xl": "xxl",
    "3xl": "xxxl",
    "extra large": "xl",
    "extra small": "xs",
    "small": "s",
    "medium": "m",
    "large": "l",
}
MEASURES = {
    "kg": 1000,
    "ky": 1000,
    "ki": 1000,
    "can": 1000,
    "kilo": 1000,
    "l": 1000,
    "lit": 1000,
    "litre": 1000,
    "liter": 1000,
}

Choice = tuple[int, str]  # a part's place in the name, and its value


def parts(variant: str) -> list[str]:
    return [part.strip() for part in re.split(r", | / | - ", variant)]


def pieces(text: str) -> list[str]:
    """Numbers are in their smallest unit, so that "1 lít" is "1000 ml"."""
    found = PIECE.findall(text.lower())
    for at, piece in enumerate(found):
        if piece[0].isdigit():
            unit = fold(found[at + 1]).removesuffix("s") if at + 1 < len(found) else ""
            found[at] = f"{float(piece.replace(',', '.')) * MEASURES.get(unit, 1):g}"
            if unit in MEASURES:
                found[at + 1] = "unit"
    return found


def choices_in(text: str, variants: Iterable[str], likeness: Likeness) -> list[Choice] | None:
    """The values that the text names. None where a word of it fits none: "đen XL" must not become "đen"."""
    values = list(dict.fromkeys(choice for variant in variants for choice in enumerate(parts(variant)) if choice[1]))
    for name, size in SIZE_NAMES.items():
        if any(fold(value) == size for _, value in values):
            text = re.sub(rf"\b{name}\b", size, text, flags=re.IGNORECASE)
    typed, found = pieces(text), []
    hits = {
        choice: {word for word in typed if any(agrees(word, own) for own in pieces(choice[1]))} for choice in values
    }
    for choice, hit in hits.items():
        numbers = {own for own in pieces(choice[1]) if own[0].isdigit()}
        lacks_number = numbers and not numbers & hit and any(word[0].isdigit() for word in typed)
        is_outdone = any(
            hit < other or (hit == other and is_whole(rival, hit) and not is_whole(choice, hit))
            for rival, other in hits.items()
        )
        if hit - {"unit"} and not (lacks_number or is_outdone):
            found.append(choice)
    used = {word for choice in found for word in hits[choice]}
    left = [word for word in typed if word not in used and fold(word) not in LABELS]
    if any(word[0].isdigit() or word in SIZES for word in left):
        return None
    # Beside a number, the letters are a unit or a model's short name: "ip16", "40 cm".
    if not left or (any(word[0].isdigit() for word in used) and len(found) == len({place for place, _ in values})):
        return found or None
    exact = [
        choice for choice in found if is_whole(choice, hits[choice]) or any(word[0].isdigit() for word in hits[choice])
    ]
    rest = " ".join(
        word for word in typed if fold(word) not in LABELS and not any(word in hits[each] for each in exact)
    )
    open_values = [choice for choice in values if choice[0] not in dict(exact) and not choice[1][0].isdigit()]
    alike = {choice: likeness(rest, choice[1]) for choice in open_values}
    top = max(alike.values(), default=0)
    if top < thresholds.SAME_VARIANT:
        return exact if any(word[0].isdigit() for word in used) else None
    return exact + [choice for choice, score in alike.items() if score > top - thresholds.CLEAR_LEAD]


def is_whole(choice: Choice, hit: set[str]) -> bool:
    return len(hit) >= len([own for own in pieces(choice[1]) if fold(own) not in LABELS])


def wanted(texts: Sequence[str], variants: Sequence[str], current: str | None, likeness: Likeness) -> list[str] | None:
    """The variants that fit. A later text overrules an earlier one, and what none names stays as in `current`."""
    now = dict(enumerate(parts(current))) if current is not None else {}
    allowed: dict[int, set[str]] = {}
    for text in texts:
        if (found := choices_in(text, variants, likeness)) is None:
            return None
        for place in dict(found):
            values = {value for at, value in found if at == place}
            allowed[place] = values - {now.get(place)} or values

    def fitting(allowed: dict[int, set[str]]) -> list[str]:
        return [name for name in variants if all({*parts(name)[at : at + 1]} & each for at, each in allowed.items())]

    return fitting({place: {value} for place, value in now.items()} | allowed) or fitting(allowed)


def stepped(current: str, variants: Sequence[str], step: int) -> list[str]:
    """The next size up or down, with all else the same."""
    mine = parts(current)
    for place, value in enumerate(mine):
        others = [
            name
            for name in variants
            if parts(name)[:place] + parts(name)[place + 1 :] == mine[:place] + mine[place + 1 :]
        ]
        ranks = {name: rank for name in others if (rank := size_rank(parts(name)[place])) is not None}
        if (own := size_rank(value)) is not None:
            return sorted(
                (name for name in ranks if (ranks[name] - own) * step > 0), key=lambda name: ranks[name] * step
            )[:1]
    return []


def size_rank(value: str) -> float | None:
    own = [piece for piece in pieces(SIZE_NAMES.get(value.lower(), value)) if fold(piece) not in LABELS]
    return next(
        (
            SIZES.index(piece) if piece in SIZES else float(piece)
            for piece in own
            if piece in SIZES or piece[0].isdigit()
        ),
        None,
    )
