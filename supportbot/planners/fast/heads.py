"""The network on top of the frozen encoder: a role for each word, where acts start, and what each act is."""

from dataclasses import dataclass

import torch
from torch import nn

from supportbot.agent.frame import Role
from supportbot.planners.fast.encoder import WIDTH
from supportbot.planners.fast.features import BUCKETS, CUES, MARKS

ROLES: list[Role | None] = [None, *(role for role in Role if role != Role.CODE)]
TERM_WIDTH, HIDDEN = 56, 128
DROPOUT = 0.3


@dataclass
class Inputs:
    """Texts with the same number of words."""

    vectors: torch.Tensor  # text × word × WIDTH
    terms: torch.Tensor  # every word's terms, end to end
    offsets: torch.Tensor  # where each word's begin
    marks: torch.Tensor  # text × word × MARKS
    cues: torch.Tensor  # text × CUES: what the bot had just done


@dataclass
class States:
    alone: torch.Tensor  # each word's terms
    meanings: torch.Tensor
    in_context: torch.Tensor
    cues: torch.Tensor


class Heads(nn.Module):
    def __init__(self, labels: int) -> None:
        super().__init__()
        self.terms = nn.EmbeddingBag(BUCKETS, TERM_WIDTH, mode="sum", sparse=True, padding_idx=0)
        nn.init.normal_(self.terms.weight, std=0.01)
        self.vectors = nn.Linear(WIDTH, HIDDEN)
        self.marks = nn.Linear(len(MARKS) + len(CUES), 40)
        self.context = nn.LSTM(
            TERM_WIDTH + HIDDEN + 40, HIDDEN, 2, batch_first=True, bidirectional=True, dropout=DROPOUT
        )
        self.drop = nn.Dropout(DROPOUT)
        self.roles, self.starts = nn.Linear(2 * HIDDEN, len(ROLES)), nn.Linear(2 * HIDDEN, 1)
        self.by_context = classifier(4 * HIDDEN, labels)
        self.by_bag = classifier(TERM_WIDTH + WIDTH + len(CUES), labels)

    def forward(self, inputs: Inputs) -> States:
        texts, length, _ = inputs.vectors.shape
        kept = self.drop(torch.ones(len(inputs.terms)))
        alone = self.terms(inputs.terms, inputs.offsets, kept).view(texts, length, -1)
        marks = self.marks(torch.cat([inputs.marks, inputs.cues[:, None].expand(-1, length, -1)], -1))
        words = torch.cat([alone, self.drop(self.vectors(inputs.vectors)), marks], -1)
        return States(alone, inputs.vectors, self.drop(self.context(words)[0]), inputs.cues)

    def acts(self, states: States, texts: torch.Tensor, within: torch.Tensor) -> torch.Tensor:
        """Two opinions, in log odds, on each stretch of words. `texts` says whose it is, and `within` which words.

        The second sees only a bag of the stretch's own words, so it errs in other places than the first.
        """
        counts, shares = within.sum(1, keepdim=True), within[:, None].float()
        rows = states.in_context[texts]
        pooled = [rows.masked_fill(~within[..., None], -9).amax(1), (shares @ rows)[:, 0] / counts]
        bag = (shares @ states.alone[texts])[:, 0] / counts.sqrt()
        meaning = self.drop((shares @ states.meanings[texts])[:, 0] / counts)
        opinions = [
            self.by_context(torch.cat(pooled, 1)),
            self.by_bag(torch.cat([bag, meaning, states.cues[texts]], 1)),
        ]
        return torch.stack(opinions).float().log_softmax(-1)


def classifier(inputs: int, labels: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, 224), nn.GELU(), nn.Dropout(DROPOUT), nn.Linear(224, labels))
