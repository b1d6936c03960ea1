"""A further opinion on words that follow nothing, from their runs of letters and their mean vector.

It learns from the lines as they were written, and not from composed turns, so it errs in other places than the heads.
"""

import itertools
from collections.abc import Sequence

import torch
from torch import nn

from supportbot.agent.text import fold
from supportbot.planners.fast.encoder import WIDTH
from supportbot.planners.fast.features import hashed, without_digits
from supportbot.planners.fast.heads import DROPOUT, classifier

BUCKETS, TERM_WIDTH, VECTOR_WIDTH = 1 << 15, 40, 128


def terms_of(spelled: Sequence[str]) -> torch.Tensor:
    plain = [fold(without_digits(word)) for word in spelled]
    line = f" {' '.join(plain)} "
    runs = (line[at : at + length] for length in (3, 4, 5) for at in range(len(line) - length + 1))
    pairs = map(" ".join, itertools.pairwise(["<", *plain, ">"]))
    return torch.tensor(sorted(hashed({*(f"={word}" for word in spelled), *pairs, *runs}, BUCKETS)))


class Gist(nn.Module):
    rarity: torch.Tensor
    centre: torch.Tensor
    spread: torch.Tensor

    def __init__(self, labels: int) -> None:
        super().__init__()
        self.terms = nn.EmbeddingBag(BUCKETS, TERM_WIDTH, mode="sum", sparse=True)
        nn.init.normal_(self.terms.weight, std=0.01)
        self.vectors, self.drop = nn.Linear(WIDTH, VECTOR_WIDTH), nn.Dropout(DROPOUT)
        self.labels = classifier(TERM_WIDTH + VECTOR_WIDTH, labels)
        for name, size in {"rarity": BUCKETS, "centre": WIDTH, "spread": WIDTH}.items():
            self.register_buffer(name, torch.ones(size))

    def forward(self, terms: Sequence[torch.Tensor], vectors: torch.Tensor) -> torch.Tensor:
        """Log chances for each text."""
        weights = torch.cat([nn.functional.normalize(self.rarity[each], dim=0) for each in terms])
        offsets = torch.tensor([0, *itertools.accumulate(map(len, terms[:-1]))])
        bags = self.terms(torch.cat(list(terms)), offsets, self.drop(weights))
        meanings = self.vectors(self.drop((vectors - self.centre) / self.spread)) / 2
        return self.labels(torch.cat([bags, meanings], 1)).log_softmax(-1)
