"""Fit the heads that read a turn."""

import itertools
import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional

from supportbot.agent.frame import Role
from supportbot.planners.fast import features
from supportbot.planners.fast.heads import ROLES, Heads, Inputs
from supportbot.planners.fast.words import Word
from training.corpus import Example

EPOCHS, BATCH_WORDS, RATE, TERM_RATE = 8, 1600, 3e-3, 8e-3
UNKNOWN = -1  # a word that may have any role but those which every phrase marks
ALWAYS_MARKED = [ROLES.index(role) for role in (Role.ADDRESS, Role.REASON)]
FREE_TEXT = ("fee", "policy", "other", "buy", "keep", "product", "track")  # their phrases mark nothing
UNSEEN = 0.08
BLIND = 0.1  # the share of words shown without the encoder's vector
IGNORED = -2
HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()


@dataclass
class Row:
    vectors: torch.Tensor
    terms: np.ndarray
    term_counts: np.ndarray
    marks: np.ndarray
    cue: str
    roles: list[int]
    parts: list[int]  # the part that each word is in
    acts: list[tuple[str, ...]]  # of each part


def row_of(
    example: Example, words: Sequence[Word], vectors: torch.Tensor, vocabulary: features.Vocabulary, cue: str
) -> Row:
    letters = []
    for number, part in enumerate(example.parts):
        unmarked = 0 if part.is_marked else IGNORED if part.acts[0].startswith(FREE_TEXT) else UNKNOWN
        for text, role in part.pieces:
            letters += [(number, ROLES.index(role) if role else unmarked)] * len(text)
    parts, roles = zip(*(letters[word.start] for word in words), strict=True)
    terms = list(features.terms(words))
    return Row(
        vectors,
        np.fromiter(itertools.chain(*terms), np.int32),
        np.array([len(each) for each in terms], np.int32),
        np.array(features.marks(words, vocabulary)),
        cue,
        list(roles),
        list(parts),
        [part.acts for part in example.parts],
    )


@dataclass
class Batch:
    inputs: Inputs
    roles: torch.Tensor
    starts: torch.Tensor
    texts: torch.Tensor
    within: torch.Tensor
    accepted: torch.Tensor  # part × label


def batch_of(rows: Sequence[Row], accepted: dict[tuple[str, ...], torch.Tensor]) -> Batch:
    counts = np.concatenate([row.term_counts for row in rows])
    parts = torch.tensor([row.parts for row in rows])
    stretches = [(at, part) for at, row in enumerate(rows) for part in dict.fromkeys(row.parts)]
    texts, numbers = torch.tensor(stretches).T
    inputs = Inputs(
        torch.stack([row.vectors for row in rows]).float(),
        torch.tensor(np.concatenate([row.terms for row in rows])).long(),
        torch.tensor(np.cumsum(counts) - counts).long(),
        torch.tensor(np.stack([row.marks for row in rows])).float(),
        torch.tensor([[row.cue == cue for cue in features.CUES] for row in rows]).float(),
    )
    return Batch(
        inputs,
        torch.tensor([row.roles for row in rows]),
        functional.pad(parts.diff() != 0, (1, 0)).float(),
        texts,
        parts[texts] == numbers[:, None],
        torch.stack([accepted[rows[at].acts[part]] for at, part in stretches]),
    )


def accepting(acts: Sequence[str], labels: Sequence[str]) -> torch.Tensor:
    return torch.tensor([label in acts or label.partition(".")[0] in acts for label in labels])


def loss_of(heads: Heads, batch: Batch, same_act: torch.Tensor) -> torch.Tensor:
    batch.inputs.vectors *= torch.rand(*batch.roles.shape, 1) > BLIND
    # Some words also lose their terms, as goods and names never seen will have.
    lengths = batch.inputs.offsets.diff(append=torch.tensor([len(batch.inputs.terms)]))
    batch.inputs.terms.masked_fill_((torch.rand(len(lengths)) < UNSEEN).repeat_interleave(lengths), 0)
    states = heads(batch.inputs)
    by_role = heads.roles(states.in_context).float().log_softmax(-1)
    roles = functional.nll_loss(
        by_role.flatten(0, 1), batch.roles.flatten().clamp_min(UNKNOWN), ignore_index=UNKNOWN, reduction="sum"
    )
    roles -= torch.log1p(-0.999 * by_role[batch.roles == UNKNOWN][:, ALWAYS_MARKED].exp().sum(1)).sum()
    starts = functional.binary_cross_entropy_with_logits(
        heads.starts(states.in_context)[..., 0], batch.starts, reduction="sum"
    )
    by_label = heads.acts(states, batch.texts, batch.within)
    # Mistaking one kind of an act for another costs less than missing the act.
    acts = sum(
        -by_label.masked_fill(~right, -1e4).logsumexp(-1).sum()
        for right in (batch.accepted, batch.accepted.float() @ same_act > 0)
    )
    return (0.6 * roles + starts + 0.4 * acts - 0.02 * by_label.mean(-1).sum()) / BATCH_WORDS


def fit(rows: Sequence[Row], labels: Sequence[str], seed: int) -> dict[str, torch.Tensor]:
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)  # the optimiser's averages for rare terms decay into very slow numbers
    shuffler, heads = random.Random(seed), Heads(len(labels))
    names = [label.partition(".")[0] for label in labels]
    same_act = torch.tensor([[first == second for second in names] for first in names]).float()
    accepted = {acts: accepting(acts, labels) for acts in {acts for row in rows for acts in row.acts}}
    by_length = defaultdict(list)
    for row in rows:
        by_length[len(row.roles)].append(row)
    dense = [parameter for parameter in heads.parameters() if parameter is not heads.terms.weight]
    optimizers = [
        torch.optim.AdamW(dense, RATE, weight_decay=0.05, fused=True),
        torch.optim.SparseAdam([heads.terms.weight], TERM_RATE),
    ]
    for epoch in range(EPOCHS):
        groups = []
        for length, same in by_length.items():
            shuffler.shuffle(same)
            size = min(BATCH_WORDS // length, 160)
            groups += [same[at : at + size] for at in range(0, len(same), size)]
        shuffler.shuffle(groups)
        total = 0.0
        for step, group in enumerate(groups):
            progress = (epoch + step / len(groups)) / EPOCHS
            for optimizer, rate in zip(optimizers, (RATE, TERM_RATE), strict=True):
                optimizer.param_groups[0]["lr"] = rate * min(progress * 40 + 0.01, 1 - progress)
                optimizer.zero_grad()
            batch = batch_of(group, accepted)
            with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
                loss = loss_of(heads, batch, same_act)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(dense, 1.0)
            for optimizer in optimizers:
                optimizer.step()
            total += loss.item()
        print(f"Heads {seed}, epoch {epoch + 1} of {EPOCHS}: loss {total / len(groups):.4f}", flush=True)
    return heads.state_dict()
