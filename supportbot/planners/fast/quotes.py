"""Find the part of a message that a shop's own tool takes as typed. Learnt from the marks in its phrases."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import scipy.sparse

from supportbot.agent.text import fold
from supportbot.planners.fast.phrases import Phrase

PIECE = re.compile(r"\S*[^\s,.;:!?]|\S")
EAGERNESS = 1.0  # the tool is known by now, so a span is this much likelier, in log odds
LENGTH_BONUS = 0.6  # a word too many is a smaller fault than a word too few


def clues(pieces: list[str]) -> Iterator[list[str]]:
    """For each piece: itself, its shape, and its neighbours'."""
    words = ["<", "<", *(re.sub(r"\d+", "0", fold(piece)) for piece in pieces), ">", ">"]
    shapes = ["<", "<", *map(shape, pieces), ">", ">"]
    after_number = False
    for at in range(2, len(words) - 2):
        yield [
            *(f"{offset}w{words[at + offset]}" for offset in range(-2, 3)),
            *(f"{offset}s{shapes[at + offset]}" for offset in range(-2, 3)),
            *(f"{offset}p{words[at + offset]} {words[at + offset + 1]}" for offset in range(-2, 2)),
            *(f"near {word}" for word in dict.fromkeys(words[max(at - 6, 2) : at])),
            f"{words[at - 1]} {shapes[at]} {shapes[at + 1][0]}",
            f"{after_number} {shapes[at]}",
            "bias",
        ]
        after_number |= shapes[at].startswith("0")


def shape(piece: str) -> str:
    letters = "".join("0" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in piece)
    return re.sub(r"(.)\1+", r"\1", letters)[:4]


class QuoteFinder:
    """Three logistic regressions say of each piece whether it starts, lies inside or ends the span."""

    def __init__(self, argument: str, phrases: Sequence[Phrase]) -> None:
        from sklearn.linear_model import LogisticRegression

        examples = list(phrases)
        rows, answers = [], []
        self.index: dict[str, int] = {}
        marked = [(p.text, start, end) for p in examples for name, start, end in p.spans if name == argument]
        self.before = common(piece for text, start, _ in marked for piece in PIECE.findall(text[:start])[-1:])
        self.after = common(piece for text, _, end in marked for piece in PIECE.findall(text[end:])[:1])
        examples += [replace(phrase, text=phrase.text.lower()) for phrase in examples if not phrase.text.islower()]
        for phrase in examples:
            start, end = next(((start, end) for name, start, end in phrase.spans if name == argument), (0, 0))
            pieces = list(PIECE.finditer(phrase.text))
            inside = [False, *(start < piece.end() and piece.start() < end for piece in pieces), False]
            for at, found in enumerate(clues([piece[0] for piece in pieces]), 1):
                rows.append([self.index.setdefault(clue, len(self.index)) for clue in found])
                answers.append((inside[at] and not inside[at - 1], inside[at], inside[at] and not inside[at + 1]))
        columns, starts = np.concatenate(rows, dtype=np.int32), np.cumsum([0, *map(len, rows)], dtype=np.int32)
        matrix = scipy.sparse.csr_array((np.ones(len(columns)), columns, starts))
        model = LogisticRegression(
            C=2, solver="liblinear", dual=True, fit_intercept=False, max_iter=2000, random_state=0
        )
        self.weights = np.stack([model.fit(matrix, column).coef_[0] for column in np.array(answers).T], 1)

    def find(self, text: str) -> tuple[int, int] | None:
        pieces = list(PIECE.finditer(text))
        best, score, opening = (-EAGERNESS, -1, -1), -np.inf, 0
        for at, found in enumerate(clues([piece[0] for piece in pieces])):
            starts, inside, ends = self.weights[[self.index[clue] for clue in found if clue in self.index]].sum(0)
            if starts > score:
                score, opening = starts, at
            score += inside + LENGTH_BONUS
            best = max(best, (score + ends, opening, at))
        _, first, last = best
        if last < 0:
            return None
        # A strange word at its edge is likelier a part of it, such as a building's name, than a way to lead up to it.
        while first and is_strange(pieces[first - 1][0], self.before):
            first -= 1
        earlier = first - 1
        while earlier > 0 and is_strange(pieces[earlier - 1][0], self.before):
            earlier -= 1
        if 0 < earlier < first - 1 and pieces[first - 1][0] == "," and pieces[first][0].isalpha():
            first = earlier  # "it is | Sunrise Hotel, | Lê Lợi"
        while last + 1 < len(pieces) and is_strange(pieces[last + 1][0], self.after):
            last += 1
        return pieces[first].start(), pieces[last].end()


def common(pieces: Iterable[str]) -> set[str]:
    return {piece for piece, count in Counter(map(fold, pieces)).items() if count > 1}


def is_strange(piece: str, usual: set[str]) -> bool:
    return piece.isalpha() and fold(piece) not in usual
