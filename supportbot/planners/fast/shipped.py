"""What `make model` fitted, as it ships in the package: tensors and tables, and nothing that can run."""

import gzip
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save

FOLDER = Path(__file__).with_name("weights")
LARGE = 100_000  # a matrix with more values than this is stored in 8 bits, with a scale for each row


def tensors(name: str) -> dict[str, torch.Tensor]:
    stored = load_file(FOLDER / f"{name}.safetensors")
    return {key: value.float() * stored.get(f"{key}:scale", 1) for key, value in stored.items() if ":" not in key}


def save_tensors(name: str, values: Mapping[str, torch.Tensor]) -> None:
    stored: dict[str, torch.Tensor] = {}
    for key, value in values.items():
        if value.numel() > LARGE:
            scale = (value.abs().amax(1, keepdim=True) / 127).clamp_min(1e-6).half()
            stored |= {key: (value / scale).round().clamp(-127, 127).to(torch.int8), f"{key}:scale": scale}
        else:
            stored[key] = value.half()
    (FOLDER / f"{name}.safetensors").write_bytes(save(stored))


def table(name: str) -> Any:
    return json.loads(gzip.decompress((FOLDER / f"{name}.json.gz").read_bytes()))


def save_table(name: str, value: object) -> None:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    (FOLDER / f"{name}.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
