"""Fit the head that compares names of goods: those of one product are drawn together, and away from all others."""

import random
from collections.abc import Sequence

import torch
from torch.nn import functional

from supportbot.agent.text import fold
from supportbot.planners.fast.encoder import Encoder
from supportbot.planners.fast.names import NameHead, terms_of, words_of
from training.corpus import Goods

STEPS, BATCH, SHARPNESS = 900, 384, 12


def names_of(goods: Goods) -> list[str]:
    vietnamese = [goods.titles[0], *goods.names["vi"]]
    return [
        name.lower() for name in (*vietnamese, goods.titles[1], *goods.names["en"], fold(random.choice(vietnamese)))
    ]


def fit(goods: Sequence[Goods], encoder: Encoder) -> dict[str, torch.Tensor]:
    random.seed(0)
    torch.manual_seed(0)
    groups = [names_of(each) for each in goods]
    # Shops word their titles differently, so a name is also seen with the tail of another product's title.
    tails = [each.titles[0].lower().split()[-2:] for each in goods]
    for each, group in zip(goods, groups, strict=True):
        if len(each.titles[0].split()) > 2:
            group += [" ".join([name, *random.choice(tails)]) for name in each.names["vi"][:2]]
    names = sorted({name for group in groups for name in group})
    rows = encoder.encode_all([words_of(name) for name in names])
    vectors = {name: each.float().mean(0) for name, each in zip(names, rows, strict=True)}
    terms = {name: terms_of(name) for name in names}
    head = NameHead()
    optimizer = torch.optim.AdamW(head.parameters(), 4e-3, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, STEPS)

    def embedded(side: Sequence[str]) -> torch.Tensor:
        # Without their terms at times, or the encoder's part would learn nothing for goods that are not here.
        kept = [[term for term in terms[name] if random.random() < 0.7] * (random.random() < 0.75) for name in side]
        return head(functional.dropout(torch.stack([vectors[name] for name in side]), 0.15), kept)

    for _ in range(STEPS):
        chosen = random.sample(groups, BATCH)
        left, right = zip(*(random.sample(group, 2) for group in chosen), strict=True)
        is_shared = torch.tensor([[name in group for group in chosen] for name in left])  # "áo" names many products
        scores = SHARPNESS * embedded(left) @ embedded(right).T
        scores = scores.masked_fill(is_shared & ~torch.eye(BATCH, dtype=torch.bool), -1e4)
        loss = sum(functional.cross_entropy(each, torch.arange(BATCH)) for each in (scores, scores.T))
        optimizer.zero_grad()
        torch.as_tensor(loss).backward()
        optimizer.step()
        schedule.step()
    return head.state_dict()
