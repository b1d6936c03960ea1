"""The one place that handles typing noise: short forms, Telex, and accents that are missing, misplaced or wrong."""

import itertools
import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA

from supportbot.agent.text import fold

TOKEN = re.compile(r"[^\W_]+(?:['’][a-z]+)?|[?,.\n]|[^\w\s\x00-\x7f]")
TONE_KEYS = {"\u0301": "s", "\u0300": "f", "\u0309": "r", "\u0303": "x", "\u0323": "j"}
LETTER_KEYS = str.maketrans({"â": "aa", "ê": "ee", "ô": "oo", "ă": "aw", "ơ": "ow", "ư": "uw", "đ": "dd"})
START = "."
COMMON = 25  # an English word seen this often is what a slip of one letter was meant to be


def plain(token: str) -> str:
    token = token.lower().replace("’", "'").replace("ð", "đ")
    return re.sub(r"([^\W\d])\1{2,}", r"\1", token)  # "ơiiii"


def tokens(text: str) -> list[str]:
    return [plain(token) for token in TOKEN.findall(unicodedata.normalize("NFKC", text))]


def names_in(text: str) -> list[str]:
    """Words with a capital in mid-sentence, unless every word has one."""
    return [] if text.istitle() else tokens(" ".join(filter(str.istitle, re.findall(r"(?<=[\w,] )[^\W\d_]+", text))))


def split_tone(word: str) -> tuple[str, str]:
    """The same for "hủy" and "huỷ"."""
    marks = unicodedata.normalize("NFD", word)
    letters = unicodedata.normalize("NFC", "".join(mark for mark in marks if mark not in TONE_KEYS))
    return letters, "".join(TONE_KEYS.get(mark, "") for mark in marks)


def telex_forms(word: str) -> Iterator[str]:
    letters, tone = split_tone(word)
    keys = letters.translate(LETTER_KEYS)
    for typed in {keys, keys.replace("uwow", "uow"), keys.replace("dd", "d"), fold(word)}:
        yield typed + tone
        yield re.sub(r"(?<=[aeiouyw])(?=[cmnpt][gh]?$)", tone, typed)  # the tone may come right after the vowels


def load_short_forms() -> dict[str, dict[str, list[str]]]:
    forms: dict[str, dict[str, list[str]]] = {"vi": {}, "en": {}}
    table = Path(__file__).with_name("short_forms.txt").read_text("utf-8")
    for lang, full, shorts in re.findall(r"^(vi|en) (.+): (.+)$", table, re.MULTILINE):
        for short in shorts.split():
            forms[lang].setdefault(short, []).append(full)
    return forms


SHORT_FORMS = load_short_forms()


class Speller:
    """Rewrites a message as the likeliest run of words, by the pairs of words seen in training."""

    def __init__(self, pairs: Mapping[str, int], english: Mapping[str, int]) -> None:
        self.pairs = Counter({tuple(pair.split(" ")): count for pair, count in pairs.items()})
        self.counts: Counter[str] = Counter()
        for (_, second), count in self.pairs.items():
            self.counts[second] += count
        self.total = self.counts.total()
        self.followers = Counter(first for first, _ in self.pairs)
        self.by_sound = {split_tone(word): word for word in self.counts}
        self.english = Counter(english)
        self.common = [word for word, count in self.english.most_common() if count >= COMMON]

        self.by_letters: dict[str, list[str]] = defaultdict(list)
        self.by_telex: dict[str, str] = {}
        for word, _ in self.counts.most_common():
            self.by_letters[fold(word)].append(word)
            for form in telex_forms(word):
                if self.english[form] < 3 or not self.counts[form]:  # "test" is borrowed more often than it is "tét"
                    self.by_telex.setdefault(form, word)

    def respell(self, typed: Sequence[str], lang: str, names: Sequence[str] = ()) -> list[str]:
        """What each token stands for, which may be several words."""
        typed = [START if token == "\n" else token for token in typed]
        if lang != "vi":
            return [SHORT_FORMS["en"].get(word, [self.without_slip(word)])[0] for word in typed]
        # Someone who types most accents probably means a word that has none.
        has_accents = sum(not word.isascii() for word in typed) > len(typed) / 3
        paths: dict[str, tuple[float, tuple[str, ...]]] = {START: (0, ())}
        for previous, word in itertools.pairwise(["", *typed]):
            # "Huy" is a name and not "hủy"; "size m" is no "mình".
            is_literal = previous in ("size", "sz") or (word in names and word in self.by_letters)
            extended: dict[str, tuple[float, tuple[str, ...]]] = {}
            for reading, cost in ({word: 0.0} if is_literal else self.readings(word, has_accents)).items():
                parts = reading.split()
                best = min((so_far + cost + self.surprise(last, parts), path) for last, (so_far, path) in paths.items())
                extended[parts[-1]] = min((best[0], (*best[1], reading)), extended.get(parts[-1], (math.inf, ())))
            paths = extended
        return list(min(paths.values())[1])

    def without_slip(self, word: str) -> str:
        if len(word) < 5 or self.english[word] > 2 or not (word.isascii() and word.isalpha()):
            return word
        nearest = process.extractOne(word, self.common, scorer=OSA.distance, score_cutoff=1)
        return nearest[0] if nearest and nearest[0][0] == word[0] else word

    def readings(self, word: str, has_accents: bool) -> dict[str, float]:
        """What the word may stand for, each with a cost."""
        full = dict.fromkeys(SHORT_FORMS["vi"].get(word, ()), 0.0)
        word = self.by_sound.get(split_tone(word), word) if not word.isascii() else word
        lookalikes = self.by_letters.get(fold(word), [])[:6]
        if full and (not word.isascii() or len(word) < 4):
            return full
        decoded = self.by_telex.get(word, word)
        if not lookalikes or (fold(decoded) != word and self.counts[decoded] > 5 * self.counts[lookalikes[0]]):
            return full or {decoded: 0}
        cost = 7.0 if not word.isascii() else 4.0 if has_accents else 0.0
        return dict.fromkeys(lookalikes, cost) | (full or {word: 0})

    def surprise(self, previous: str, following: list[str]) -> float:
        """Witten-Bell smoothing of the pairs' counts."""
        total = 0.0
        for first, second in itertools.pairwise([previous, *following]):
            alone = (self.counts[second] + 0.5) / self.total
            kinds = self.followers[first] + 1
            total -= math.log((self.pairs[first, second] + kinds * alone) / (self.counts[first] + kinds))
        return total
