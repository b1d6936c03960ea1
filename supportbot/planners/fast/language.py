"""Tell Vietnamese from English, with or without accents."""

from collections.abc import Mapping

from supportbot.planners.fast.spelling import Speller, names_in, tokens

NEUTRAL = frozenset(tokens("ok oke okay okie oki shop ship size cod dh hi hello thanks sorry yes no bye check"))
MOST_FOR_A_WORD = 3.0


class LanguageGuesser:
    def __init__(self, odds: Mapping[str, float], speller: Speller) -> None:
        """`odds` are the log odds that a word without accents is Vietnamese."""
        self.evidence = dict.fromkeys(speller.by_telex, 2.0) | dict(odds)

    def lean(self, text: str) -> float:
        """Above zero for Vietnamese. Names count for little: "ship to Hà Nội" is English."""
        names = set(names_in(text))
        total = 0.0
        for word in tokens(text):
            if word.replace("'", "").isalpha():
                # Vietnamese syllables are few and short, so an unknown plain word leans to English.
                evidence = self.evidence.get(word, -1.0) if word.isascii() else MOST_FOR_A_WORD
                weight = 0.1 if word in names else 0.3 if word in NEUTRAL else 1
                total += weight * max(-MOST_FOR_A_WORD, min(MOST_FOR_A_WORD, evidence))
        return total
