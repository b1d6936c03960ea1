"""Fit the head that gives the gist of a message."""

from collections.abc import Sequence

import torch

from supportbot.planners.fast.gist import BUCKETS, Gist, terms_of
from training.fitting import accepting

EPOCHS, BATCH, RATE, TERM_RATE = 6, 256, 2e-3, 1e-2
SMOOTHING = 0.03


def fit(
    texts: Sequence[Sequence[str]], rows: Sequence[torch.Tensor], acts: Sequence[tuple[str, ...]], labels: Sequence[str]
) -> dict[str, torch.Tensor]:
    torch.manual_seed(0)
    terms, vectors = list(map(terms_of, texts)), torch.stack([each.float().mean(0) for each in rows])
    accepted = torch.stack([accepting(each, labels) for each in acts])
    gist = Gist(len(labels))
    gist.rarity = ((len(terms) + 1) / (torch.bincount(torch.cat(terms), minlength=BUCKETS) + 1)).log() + 1
    gist.centre, gist.spread = vectors.mean(0), vectors.std(0)
    dense = [parameter for parameter in gist.parameters() if parameter is not gist.terms.weight]
    optimizers = [
        torch.optim.AdamW(dense, RATE, weight_decay=0.05),
        torch.optim.SparseAdam([gist.terms.weight], TERM_RATE),
    ]
    batches = [batch for _ in range(EPOCHS) for batch in torch.randperm(len(terms)).split(BATCH)]
    schedules = [torch.optim.lr_scheduler.LinearLR(each, 1, 0, len(batches)) for each in optimizers]
    for batch in batches:
        gist.zero_grad()
        odds = gist([terms[at] for at in batch], vectors[batch])
        (-odds.masked_fill(~accepted[batch], -1e4).logsumexp(-1).mean() - SMOOTHING * odds.mean()).backward()
        for optimizer, schedule in zip(optimizers, schedules, strict=True):
            optimizer.step()
            schedule.step()
    return gist.state_dict()
