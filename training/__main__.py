"""Rebuild everything in `supportbot/planners/fast/weights`."""

import random
from collections.abc import Sequence

import torch

from supportbot.config import config
from supportbot.planners.cores import on_all_cores
from supportbot.planners.fast import shipped
from supportbot.planners.fast.encoder import TYPICAL_TEXT, Encoder, meaning
from supportbot.planners.fast.words import Splitter
from training import corpus, fitting, gisting, lexicon, naming
from training.composing import Composer

MEMBERS = 2  # sets of heads, whose votes are averaged
BACKGROUND = 1200  # messages that ship, to tell a shop's own tools from


def encoded(texts: Sequence[list[str]], encoder: Encoder) -> list[torch.Tensor]:
    """Only what the last run did not see."""
    path = config.cache_dir / "training-vectors.pt"
    keys, known = ["\t".join(words) for words in texts], {}
    if path.exists():
        old_keys, rows = torch.load(path, mmap=True)
        known = dict(zip(old_keys, rows.split([key.count("\t") + 1 for key in old_keys]), strict=True))
    new = sorted(set(keys) - known.keys())
    print(f"Encoding {len(new)} of {len(keys)} turns", flush=True)
    known |= dict(zip(new, encoder.encode_all([key.split("\t") for key in new]), strict=True))
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.save((keys, torch.cat([known[key] for key in keys])), path.with_suffix(".partial"))
    path.with_suffix(".partial").replace(path)
    return [known[key] for key in keys]


def main() -> None:
    dialogues, phrases = list(corpus.dialogues()), list(corpus.single_phrases())
    goods, variants = corpus.goods(), corpus.goods(variants=True)
    encoder, tables = Encoder(config.encoder), lexicon.count([*dialogues, *phrases], goods)
    splitter, composer = Splitter(tables), Composer(dialogues, phrases, goods, variants)
    turns = [turn for turn in composer.turns() if turn.text.strip()]
    words = [splitter.split(turn.text) for turn in turns]
    spelled = [[word.spelled for word in each] for each in words]
    vectors = encoded(spelled, encoder)
    examples = [
        fitting.row_of(turn, own, rows, composer.vocabulary(turn), composer.cue(turn))
        for turn, own, rows in zip(turns, words, vectors, strict=True)
    ]
    named = {act for row in examples for acts in row.acts for act in acts}
    labels = sorted(named - {label.partition(".")[0] for label in named if "." in label})
    places = {turn: at for at, turn in enumerate(turns)}
    plain = [places[line] for line in (*dialogues, *phrases) if line.state == "any" and len(line.parts) == 1]
    gist = gisting.fit(
        [spelled[at] for at in plain], [vectors[at] for at in plain], [turns[at].parts[0].acts for at in plain], labels
    )
    shipped.save_tensors("gist", gist)
    members = on_all_cores(lambda seed: fitting.fit(examples, labels, seed), range(MEMBERS))

    for number, member in enumerate(members):
        shipped.save_tensors(f"heads-{number}", member)
    background = random.Random(0).sample([example.text for example in (*dialogues, *phrases)], BACKGROUND)
    probe = meaning(encoder.encode(TYPICAL_TEXT.split())).tolist()
    shipped.save_table(
        "tables", tables | {"labels": labels, "members": MEMBERS, "background": background, "probe": probe}
    )
    shipped.save_tensors("names", naming.fit([*goods, *corpus.goods("goods/everyday"), *variants], encoder))


if __name__ == "__main__":
    main()
