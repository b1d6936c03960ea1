"""Match what a customer calls some goods to the names that the shop gives them. There is no list of goods."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from rapidfuzz.distance import OSA

from supportbot.agent import thresholds
from supportbot.agent.text import agrees, fold, words

T = TypeVar("T")
Likeness = Callable[[str, str], float]

HEAD_COSTS = {1: 0.15, 2: 0.05}  # by the number of words
MAX_COMPARED = 60  # names that may go through the encoder for one span


def is_word_of(typed: str, name: Sequence[str]) -> bool:
    """Allows for a plural, and in a long word for one slip."""
    return any(
        agrees(typed, word)
        or (word.isascii() and typed.removesuffix("s") == word.removesuffix("s"))
        or (len(word) > 5 and OSA.distance(fold(typed), fold(word)) <= 1)
        for word in name
    )


def overlap(text: str, title: str) -> float:
    """The share of the typed words that the title has."""
    typed, name = words(text), words(title)
    runs = {fold("".join(name[at : at + length])) for at in range(len(name)) for length in (1, 2, 3)}
    if not set(words(fold(text))) <= set(map(fold, name)) and fold("".join(typed)) in runs:
        return 1  # "ba lô" and "balo"
    return sum(is_word_of(word, name) for word in typed) / (len(typed) or 1)


def scores(text: str, titles: Sequence[str], likeness: Likeness) -> dict[str, float]:
    """Titles that hold every typed word win outright. The encoder is asked only where none does."""
    shares = {title: overlap(text, title) for title in titles}
    if whole := [title for title, share in shares.items() if share == 1]:
        typed = words(fold(text))
        exact = [title for title in whole if words(fold(title)) == typed]
        # "Cát" is the cat litter, and not the "xẻng xúc cát": in Vietnamese a thing's own name comes first.
        leading = [title for title in whole if words(fold(title))[:1] == typed[:1]]
        return dict.fromkeys(exact or leading or whole, 1.0)
    nearest = sorted(shares, key=shares.__getitem__, reverse=True)[:MAX_COMPARED]
    return {title: min(alike(text, title, likeness) + 0.25 * shares[title], 0.99) for title in nearest}


def alike(text: str, title: str, likeness: Likeness) -> float:
    """A title's first words say what the thing is, and the rest may drown them: "Đầm linen cổ V" is a dress."""
    name = words(title)
    is_translation = not any(is_word_of(word, name) for word in words(text))  # else "áo khoác" would be any "áo"
    heads = {
        " ".join(name[:length]): cost for length, cost in HEAD_COSTS.items() if is_translation and length < len(name)
    }
    return max(likeness(text, head) - cost for head, cost in (heads | {title: 0}).items())


def best(text: str, named: Sequence[tuple[str, T]], likeness: Likeness, *, is_among: bool = False) -> list[T]:
    """Those that the text may mean: one, several or none. `is_among` says that it is probably one of these."""
    found = scores(text, list(dict.fromkeys(title for title, _ in named)), likeness)
    top = max(found.values(), default=0)
    leaders = {title for title, score in found.items() if score >= top - thresholds.CLEAR_LEAD}
    needed = thresholds.LIKELY_GOODS if is_among or len(leaders) == 1 else thresholds.SAME_GOODS
    return [thing for title, thing in named if title in leaders] if top >= needed else []
