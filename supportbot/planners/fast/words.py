"""A text as words that keep their places, each with what it stands for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from supportbot.planners.fast.language import LanguageGuesser
from supportbot.planners.fast.spelling import TOKEN, Speller, names_in, plain

EDGE_WORDS = 70  # of a long paste, the start and the end are read: that is where the request is
ANY_CODE = "dh4821"  # every shop's order codes read alike


@dataclass(frozen=True)
class Word:
    typed: str
    spelled: str
    start: int
    end: int


class Splitter:
    def __init__(self, tables: Mapping[str, Any]) -> None:
        self.speller = Speller(tables["pairs"], tables["english"])
        self.languages = LanguageGuesser(tables["odds"], self.speller)

    def split(self, text: str, codes: Sequence[tuple[int, int]] = ()) -> list[Word]:
        """Each of `codes` becomes one word. There is always at least one."""
        found = [(token[0], *token.span()) for token in TOKEN.finditer(text)]
        for start, end in codes:
            if not text[start:end].lstrip("#").isdigit():  # a bare number may yet prove to be a house's
                outside = [token for token in found if token[2] <= start or end <= token[1]]
                found = sorted([*outside, (ANY_CODE, start, end)], key=lambda token: token[1])
        if len(found) > 2 * EDGE_WORDS:
            found = found[:EDGE_WORDS] + found[-EDGE_WORDS:]
        found = found or [("?", 0, len(text))]
        lang = "vi" if self.languages.lean(" ".join(typed for typed, _, _ in found)) > 0 else "en"
        spelled = self.speller.respell([plain(typed) for typed, _, _ in found], lang, names_in(text))
        return [Word(typed, meant, start, end) for (typed, start, end), meant in zip(found, spelled, strict=True)]

    def respell(self, text: str) -> list[str]:
        return [word.spelled for word in self.split(text)]
