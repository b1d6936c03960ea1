"""Read a text, in its conversation, into acts and spans."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import torch

from supportbot.agent.frame import Role
from supportbot.agent.text import fold
from supportbot.planners.errors import ModelUnavailable
from supportbot.planners.fast import features, gist, shipped
from supportbot.planners.fast.encoder import TYPICAL_TEXT, Encoder, meaning
from supportbot.planners.fast.heads import ROLES, Heads, Inputs
from supportbot.planners.fast.names import Names
from supportbot.planners.fast.words import Splitter, Word

SWITCH_COST = 0.8  # of a change of role between two words, in log odds: it closes a small hole in a span
NEW_ACT = 0.45  # how likely it must be that another act starts at a word
GIST_SHARE = 0.35  # of the votes on an act
MAX_ACTS = 8
SAME_ENCODER = 0.95
CLEAR_LEAN = 2.0
NO_VOCABULARY = features.Vocabulary()


@dataclass(frozen=True)
class Stretch:
    """Some words of a text, and how likely it is that they are each act."""

    start: int
    end: int
    chances: dict[str, float]  # by label: an act, with its kind after a dot

    @cached_property
    def acts(self) -> Counter[str]:
        totals: Counter[str] = Counter()
        for label, chance in self.chances.items():
            totals[label.partition(".")[0]] += chance  # type: ignore[assignment]
        return totals

    def kinds(self, act: str) -> dict[str, float]:
        return {
            label.partition(".")[2]: chance for label, chance in self.chances.items() if label.startswith(f"{act}.")
        }


@dataclass(frozen=True)
class Reading:
    whole: Stretch
    parts: list[Stretch]
    spans: list[tuple[Role, int, int]]
    chances: dict[int, float]  # that the words of the span which starts here are in one at all
    words: list[Word]
    vector: np.ndarray  # of unit length

    @property
    def spelled(self) -> str:
        return " ".join(word.spelled for word in self.words)


class Reader:
    def __init__(self, encoder_name: str) -> None:
        tables, self.encoder = shipped.table("tables"), Encoder(encoder_name)
        sample, probe = meaning(self.encoder.encode(TYPICAL_TEXT.split())), torch.tensor(tables["probe"])
        if sample.shape != probe.shape or sample @ probe < SAME_ENCODER:
            raise ModelUnavailable("Unset SUPPORTBOT_ENCODER, or point it at a copy of the default encoder.")
        self.labels: list[str] = tables["labels"]
        self.background: list[str] = tables["background"]
        self.splitter, self.names = Splitter(tables), Names(self.encoder)
        self.members = [Heads(len(self.labels)).eval().requires_grad_(False) for _ in range(tables["members"])]
        for number, member in enumerate(self.members):
            member.load_state_dict(shipped.tensors(f"heads-{number}"))
        self.gist = gist.Gist(len(self.labels)).eval().requires_grad_(False)
        self.gist.load_state_dict(shipped.tensors("gist"))
        # A turn is read again when it has waited, and a policy is looked up by words that were just read.
        self.vectors = lru_cache(64)(self.encoder.encode)
        self.read = lru_cache(64)(self._read)

    def _read(
        self,
        text: str,
        cue: str = "",
        vocabulary: features.Vocabulary = NO_VOCABULARY,
        codes: tuple[tuple[int, int], ...] = (),
    ) -> Reading:
        words = self.splitter.split(text, codes)
        spelled, terms = tuple(word.spelled for word in words), list(features.terms(words))
        vectors = self.vectors(spelled)
        inputs = Inputs(
            vectors[None],
            torch.tensor(list(itertools.chain(*terms))),
            torch.tensor([0, *itertools.accumulate(map(len, terms[:-1]))]),
            torch.tensor([features.marks(words, vocabulary)]).float(),
            torch.tensor([[cue == each for each in features.CUES]]).float(),
        )
        votes = [(member, member(inputs)) for member in self.members]
        by_role = torch.stack([m.roles(states.in_context[0]).softmax(-1) for m, states in votes]).mean(0)
        roles = likeliest(by_role.log().numpy())
        starts = torch.stack([m.starts(states.in_context[0])[:, 0].sigmoid() for m, states in votes]).mean(0).tolist()
        edges = [0, *cuts(starts, roles), len(words)]
        ranges = [(0, len(words)), *(itertools.pairwise(edges) if len(edges) > 2 else ())]
        within = torch.tensor([[start <= at < end for at in range(len(words))] for start, end in ranges])
        opinions = torch.cat(
            [m.acts(states, torch.zeros(len(ranges), dtype=torch.long), within) for m, states in votes]
        )
        by_label = opinions.exp().mean(0)
        if cue not in features.CUES:
            means = torch.stack([vectors[start:end].mean(0) for start, end in ranges])
            gists = self.gist([gist.terms_of(spelled[start:end]) for start, end in ranges], means)
            by_label = by_label.lerp(gists.exp(), GIST_SHARE)
        whole, *parts = (
            Stretch(
                words[start].start if start else 0,
                words[end].start if end < len(words) else len(text),
                dict(zip(self.labels, chances, strict=True)),
            )
            for (start, end), chances in zip(ranges, by_label.tolist(), strict=True)
        )
        marked = {word.start: 1 - float(chance) for word, chance in zip(words, by_role[:, 0], strict=True)}
        found = list(spans(words, roles))
        chances = {start: min(marked[at] for at in marked if start <= at < end) for _, start, end in found}
        return Reading(whole, parts or [whole], found, chances, words, meaning(vectors).numpy())

    def language(self, text: str, *, is_first: bool = False) -> str | None:
        """None where the text says too little, as a bare code or "ok" does. A first message need say less."""
        lean = self.splitter.languages.lean(text)
        is_clear = abs(lean) >= CLEAR_LEAN or (is_first and abs(lean) > 0.25 and not fold(text).startswith("ok"))
        return ("vi" if lean > 0 else "en") if is_clear else None


def likeliest(scores: np.ndarray) -> list[int]:
    """The best run of roles (Viterbi)."""
    best, came_from = scores[0], []
    for row in scores[1:]:
        switches = best.max() - SWITCH_COST > best
        came_from.append(np.where(switches, best.argmax(), np.arange(len(best))))
        best = np.maximum(best, best.max() - SWITCH_COST) + row
    path = [int(best.argmax())]
    for pointers in reversed(came_from):
        path.append(int(pointers[path[-1]]))
    return path[::-1]


def cuts(starts: Sequence[float], roles: Sequence[int]) -> list[int]:
    """Where acts start: never inside a span. Neighbouring words share the chance, as it is hard to say which it is."""
    found: dict[int, float] = {}
    for at in sorted(range(1, len(starts)), key=lambda at: -starts[at])[: 2 * MAX_ACTS]:
        chance = sum(starts[max(at - 1, 1) : at + 2])
        is_inside = roles[at] == roles[at - 1] != 0
        if chance >= NEW_ACT and not is_inside and all(abs(at - other) > 2 for other in found):
            found[at] = chance
    return sorted(list(found)[: MAX_ACTS - 1])


def spans(words: Sequence[Word], roles: Sequence[int]) -> Iterator[tuple[Role, int, int]]:
    """Each ends with its message, and has no punctuation at its edges."""
    marked = [(word, 0 if word.typed == "\n" else role) for word, role in zip(words, roles, strict=True)]
    for number, run in itertools.groupby(marked, key=lambda pair: pair[1]):
        inside = [word for word, _ in run if word.typed[0].isalnum()]
        if (role := ROLES[number]) and inside:
            yield role, inside[0].start, inside[-1].end
