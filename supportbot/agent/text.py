"""The plainest spelling of a text, for comparing words whatever their case and accents."""

import re
import unicodedata
from collections.abc import Callable, Iterator

LONGEST_NAME = 4  # words
PHONE = re.compile(r"(?<![\w/])(?:\+\d{1,3}|\(\d{3}\)|0|84)(?:[ .-]?\d){7,10}(?![\w/])")
ACCENTS = dict.fromkeys(range(0x300, 0x370)) | {ord("đ"): "d", ord("ð"): "d"}


def fold(text: str) -> str:
    return unicodedata.normalize("NFD", text.lower()).translate(ACCENTS)


def agrees(typed: str, name: str) -> bool:
    """The same word, though accents may be left out. Wrong ones make it another: "mù" is not "mũ"."""
    typed, name = (unicodedata.normalize("NFD", word.lower()) for word in (typed, name))
    return fold(typed) == fold(name) and (set(typed) - {"d"} <= set(name) or name.isascii())


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text.lower()))


def blank(text: str, start: int, end: int) -> str:
    """Hide a part, and keep the rest where it was."""
    return text[:start] + " " * (end - start) + text[end:]


def find_names(count: int, is_name: Callable[[slice], bool]) -> Iterator[slice]:
    """Where names lie among `count` words, from left to right. A longer name hides those inside it."""
    start = 0
    while start < count:
        ends = [end for end in range(start + 1, min(start + LONGEST_NAME, count) + 1) if is_name(slice(start, end))]
        if ends:
            yield slice(start, ends[-1])
        start = max(ends, default=start + 1)
