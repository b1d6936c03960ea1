"""What the heads know of each word beside the encoder's vector: its letters, its neighbours, and the shop's data."""

import itertools
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from supportbot.agent.text import fold, words
from supportbot.planners.fast.words import Word
from supportbot.resolving.places import place_ranges

BUCKETS = 1 << 16
MARKS = ("goods", "goods pair", "goods head", "variant", "place", "upper", "title", "digit", "joined", "break")
CUES = (
    *(f"asked {name}" for name in ("order", "item", "variant", "quantity", "address", "recipient", "phone", "reason")),
    *(f"card {name}" for name in ("cancel", "address", "recipient", "items", "return")),
    *(f"after {name}" for name in ("track", "fee", "policy", "bank", "refusal", "staff")),
)


@dataclass(frozen=True)
class Vocabulary:
    """The words of this customer's goods. Marking them lets the heads work for any trade, with no list of goods."""

    goods: frozenset[str] = frozenset()  # words, pairs of words, and first words after a ^
    variants: frozenset[str] = frozenset()

    @classmethod
    def of(cls, products: Iterable[str], variants: Iterable[str]) -> "Vocabulary":
        names = [words(fold(product)) for product in products]
        pairs = (" ".join(pair) for name in names for pair in itertools.pairwise(name))
        goods = [*itertools.chain(*names), *pairs, *(f"^{name[0]}" for name in names if name)]
        return cls(frozenset(goods), frozenset(word for variant in variants for word in words(fold(variant))))


def marks(found: Sequence[Word], vocabulary: Vocabulary) -> list[list[bool]]:
    plain = [fold(word.typed) for word in found]
    pairs = [False, *(" ".join(pair) in vocabulary.goods for pair in itertools.pairwise(plain)), False]
    in_place = {at for place in place_ranges([word.typed for word in found]) for at in place}
    return [
        [
            plain[at] in vocabulary.goods,
            pairs[at] or pairs[at + 1],
            f"^{plain[at]}" in vocabulary.goods,
            plain[at] in vocabulary.variants,
            at in in_place,
            word.typed.isupper(),
            word.typed.istitle(),
            any(map(str.isdigit, word.typed)),
            at + 1 < len(found) and found[at + 1].start == word.end,
            word.typed == "\n",
        ]
        for at, word in enumerate(found)
    ]


def terms(found: Sequence[Word]) -> Iterator[list[int]]:
    """Each word's n-grams. They catch what the encoder blurs: negation, slang and slips."""
    spelled = [without_digits(word.spelled) for word in found]
    plain = ["<", *map(fold, spelled), ">", ">"]
    for at, word in enumerate(found, 1):
        before, this, after, later = plain[at - 1 : at + 3]
        own = [f"={spelled[at - 1]}", f"~{this}", f"'{without_digits(word.typed.lower())}"]
        yield hashed([*own, f"{before} {this}", f"{this} {after}", f"{this} _ {later}", *runs(this)])


def runs(word: str) -> list[str]:
    """Of four letters. A short word is its own run."""
    padded = f"<{word[:14]}>"
    return [padded[at : at + 4] for at in range(len(padded) - 3)] if len(word) > 3 else []


def without_digits(word: str) -> str:
    """Only a number's length matters."""
    return re.sub(r"\d", "0", word)


def hashed(names: Iterable[str], buckets: int = BUCKETS) -> list[int]:
    return [zlib.crc32(name.encode(errors="replace")) % buckets for name in names]
