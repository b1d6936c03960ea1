"""Count the words and pairs by which messages are respelled, and their language told."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from supportbot.agent.frame import Role
from supportbot.agent.text import fold
from supportbot.planners.fast.spelling import SHORT_FORMS, START, split_tone, tokens
from training.corpus import Example, Goods

FOREIGN = (Role.ADDRESS, Role.NAME, Role.OLD)  # Vietnamese even in an English sentence


def count(examples: Sequence[Example], goods: Sequence[Goods]) -> dict[str, Any]:
    texts = {lang: [name for each in goods for name in each.names[lang]] for lang in ("vi", "en")}
    for example in examples:
        pieces = (piece for part in example.parts for piece in part.pieces)
        kept = (text for text, role in pieces if example.lang == "vi" or role not in FOREIGN)
        texts[example.lang].append("".join(kept).replace("\n", " . "))
    typed = {lang: [tokens(text) for text in texts[lang]] for lang in texts}
    vi, en = (Counter(fold(word) for word in itertools.chain(*typed[lang]) if word.isalpha()) for lang in typed)
    return {
        "pairs": pairs(typed["vi"]),
        "english": Counter(itertools.chain(*typed["en"])),
        "odds": {word: round(math.log((vi[word] + 0.1) / (en[word] + 0.1)), 1) for word in sorted({*vi, *en})},
    }


def pairs(sentences: Sequence[list[str]]) -> Counter[str]:
    usual: dict[tuple[str, str], str] = {}  # "hủy", rather than "huỷ"
    for word, _ in Counter(itertools.chain(*sentences)).most_common():
        usual.setdefault(split_tone(word), word)

    def unambiguous(sentence: list[str]) -> Iterator[str]:
        for word in sentence:
            full = SHORT_FORMS["vi"].get(word, [usual[split_tone(word)]])
            yield from full[0].split() if len(full) == 1 else ["_"]

    return Counter(
        " ".join(pair) for sentence in sentences for pair in itertools.pairwise([START, *unambiguous(sentence)])
    )
