"""The sentence encoder: a vector for each word in its context, alike in both languages."""

import warnings
from collections import defaultdict
from collections.abc import Sequence

import torch
from tokenizers import Encoding, Tokenizer
from transformers import AutoModel

from supportbot.planners import int8
from supportbot.planners.cores import on_all_cores
from supportbot.planners.errors import ModelUnavailable
from supportbot.planners.pretrained import folder_of

MAX_TOKENS = 256
EARLY_LAYER, WIDTH = 5, 768
BATCH = 32
TYPICAL_TEXT = (
    "shop ơi đơn dh4821 của chị giao tới đâu rồi ? áo này còn màu đen không , giá bao nhiêu vậy em . "
    "mình muốn đổi địa chỉ sang 15 trần phú , hà đông và trả lại đôi giày bị chật , cảm ơn nha . "
    "hello , where is my parcel ? i do not want to cancel it . can i pay by card , and how long is the warranty ?"
)


class Encoder:
    def __init__(self, name: str) -> None:
        torch.set_num_threads(1)  # one message is too little work to share out
        try:
            folder = folder_of(name)
            self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            model = AutoModel.from_pretrained(folder, dtype=torch.float32, use_safetensors=True).eval()
        except Exception as error:
            raise ModelUnavailable(f"Check the network, or set SUPPORTBOT_ENCODER to a folder: {error}.") from error
        self.tokenizer.enable_truncation(MAX_TOKENS)
        self.tokenizer.no_padding()
        self.model = compiled(TwoLayers(model), torch.tensor([self.tokenizer.encode(TYPICAL_TEXT).ids]))

    def encode(self, words: Sequence[str]) -> torch.Tensor:
        """A row for each word."""
        return self.run([self.tokenizer.encode(list(words), is_pretokenized=True)], [len(words)])[0]

    def encode_all(self, texts: Sequence[Sequence[str]]) -> list[torch.Tensor]:
        """In batches of equal length, so that nothing is padded; in 16 bits, since there may be very many."""
        pieces = [self.tokenizer.encode(list(words), is_pretokenized=True) for words in texts]
        by_length = defaultdict(list)
        for position, each in enumerate(pieces):
            by_length[len(each)].append(position)
        batches = [group[at : at + BATCH] for group in by_length.values() for at in range(0, len(group), BATCH)]

        def encoded(batch: list[int]) -> dict[int, torch.Tensor]:
            rows = self.run([pieces[at] for at in batch], [len(texts[at]) for at in batch])
            return {at: each.half() for at, each in zip(batch, rows, strict=True)}

        found = {at: rows for batch in on_all_cores(encoded, batches) for at, rows in batch.items()}
        return [found[at] for at in range(len(texts))]

    @torch.no_grad()
    def run(self, batch: list[Encoding], lengths: list[int]) -> list[torch.Tensor]:
        with torch.jit.optimized_execution(False):  # it would recompile for each new length
            states = self.model(torch.tensor([pieces.ids for pieces in batch]))
        vectors = []
        for pieces, length, rows in zip(batch, lengths, states, strict=True):
            owners = torch.tensor([-1 if word is None else word for word in pieces.word_ids])
            shares = (owners == torch.arange(length)[:, None]).float()
            vectors.append(shares / shares.sum(1, keepdim=True).clamp_min(1) @ rows)
        return vectors


def meaning(rows: torch.Tensor) -> torch.Tensor:
    """A whole text's unit vector."""
    return torch.nn.functional.normalize(rows[:, WIDTH // 2 :].float().mean(0), dim=0)


class TwoLayers(torch.nn.Module):
    """An early layer still knows what each word is; the last knows what the text means."""

    def __init__(self, model: torch.nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        layers = self.model(input_ids=ids, output_hidden_states=True).hidden_states
        return torch.cat([layers[EARLY_LAYER], layers[-1]], -1)


@torch.no_grad()
def compiled(model: torch.nn.Module, sample: torch.Tensor) -> torch.nn.Module:
    """In 8 bits and traced: on a short message, Python's overhead would otherwise be half of the time."""
    int8.quantize(model)
    model(sample)
    with warnings.catch_warnings(action="ignore"):
        return torch.jit.trace(model.eval(), sample, check_trace=False)
