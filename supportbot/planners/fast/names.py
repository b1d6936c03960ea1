"""How alike two names of goods or variants are, in either language: "cap" and "Mũ lưỡi trai"."""

import itertools
from collections.abc import Sequence
from functools import lru_cache

import torch
from torch import nn

from supportbot.agent.text import fold, words
from supportbot.planners.fast import shipped
from supportbot.planners.fast.encoder import WIDTH, Encoder
from supportbot.planners.fast.features import hashed

BUCKETS, DIMENSIONS = 1 << 14, 96
MAX_WORDS = 12


class NameHead(nn.Module):
    """The terms remember the goods seen in training, and the encoder's vector carries over to all others."""

    def __init__(self) -> None:
        super().__init__()
        self.terms = nn.EmbeddingBag(BUCKETS, DIMENSIONS, mode="sum")
        nn.init.normal_(self.terms.weight, std=0.01)
        self.vectors = nn.Linear(WIDTH, DIMENSIONS)

    def forward(self, vectors: torch.Tensor, terms: Sequence[list[int]]) -> torch.Tensor:
        offsets = torch.tensor([0, *itertools.accumulate(map(len, terms[:-1]))])
        bags = self.terms(torch.tensor(list(itertools.chain(*terms)), dtype=torch.long), offsets)
        return nn.functional.normalize(bags + self.vectors(vectors))


def words_of(name: str) -> list[str]:
    return words(name)[:MAX_WORDS] or ["?"]


def terms_of(name: str) -> list[int]:
    typed = words_of(name)
    plain = [fold(word).removesuffix("s") for word in typed]
    pairs = map(" ".join, itertools.pairwise(["<", *plain, ">"]))
    return hashed([*(f"={word}" for word in typed), *plain, *pairs], BUCKETS)


class Names:
    def __init__(self, encoder: Encoder) -> None:
        self.encoder, self.head = encoder, NameHead().requires_grad_(False)
        self.head.load_state_dict(shipped.tensors("names"))
        self.vector = lru_cache(8192)(self._vector)

    def likeness(self, first: str, second: str) -> float:
        return float(self.vector(first) @ self.vector(second))

    def _vector(self, name: str) -> torch.Tensor:
        return self.head(self.encoder.encode(words_of(name)).mean(0, keepdim=True), [terms_of(name)])[0]
