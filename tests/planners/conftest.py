from pathlib import Path

import pytest
import torch
import transformers

from supportbot.planners.combined import CombinedPlanner
from supportbot.planners.pretrained import folder_of
from tests.talk import Talk

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TEMPLATES = Path(__file__).with_name("templates")
TINY = {"hidden_size": 64, "intermediate_size": 128, "num_attention_heads": 4, "num_key_value_heads": 2, "head_dim": 32}


def tiny_qwen(family, vocab_size):
    if family == "hermes":
        return transformers.Qwen3ForCausalLM(
            transformers.Qwen3Config(**TINY, vocab_size=vocab_size, num_hidden_layers=2)
        )
    # As BotPsy is published: a hybrid text model inside a vision-language one.
    text = TINY | {"vocab_size": vocab_size, "num_hidden_layers": 4, "linear_num_key_heads": 2}
    text |= {"linear_num_value_heads": 2, "linear_key_head_dim": 16, "linear_value_head_dim": 16}
    vision = {"depth": 1, "hidden_size": 16, "intermediate_size": 16, "num_heads": 2, "out_hidden_size": 64}
    return transformers.Qwen3_5ForConditionalGeneration(
        transformers.Qwen3_5Config(text_config=text, vision_config=vision)
    )


@pytest.fixture(scope="session")
def folders(tmp_path_factory):
    """A model folder for each call format. The Qwen ones have the real architectures, tiny and with random weights."""
    folders = {"list": str(folder_of(SMALL_MODEL))}
    for family in ("xml", "hermes"):
        folders[family] = str(tmp_path_factory.mktemp(family))
        tokenizer = transformers.AutoTokenizer.from_pretrained(folders["list"])
        tokenizer.add_tokens(["<tool_call>", "</tool_call>", "<think>", "</think>"])
        tokenizer.chat_template = (TEMPLATES / f"{family}.jinja").read_text()
        tokenizer.save_pretrained(folders[family])
        torch.manual_seed(0)
        tiny_qwen(family, len(tokenizer) + 60).save_pretrained(folders[family])  # logits are wider than the vocabulary
    return folders


@pytest.fixture
def talk_with(planner, an):
    def talk_with(model, mode="model", **options):
        return Talk(CombinedPlanner(mode, planner.fast, model, **options), an)

    return talk_with
