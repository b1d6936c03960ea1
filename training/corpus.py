"""Read the dialogues, phrases and goods."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from supportbot.agent.frame import Role
from supportbot.planners.fast import phrases

HERE = Path(__file__).parent
ACT = re.compile(r"\[([\w.]+)\]")

# The acts that a file of phrases, or one kind in it, may be. Where there are several, the dialogues settle which.
PHRASE_ACTS = {
    "contact_staff": "person",
    "fragment": "inform correct",
    "fragment.also": "inform",
    "keep": "keep.{kind}",
    "keep.goods": "keep.goods withdraw",
    "list_orders": "list",
    "never_mind": "never_mind no",
    "other": "other",
    "other.price": "product.price",
    "other.stock": "product.stock",
    "other.size": "product.size",
    "other.product": "product.about",
    "other.buying": "buy",
    "policy_answers": "policy.{kind}",
    "search_policies": "policy.{kind}",
    "search_policies.payment": "policy.payment policy.bank",
    "search_policies.location": "policy.location policy.hotline",
    "smalltalk": "{kind}",
    "smalltalk.ack": "ack yes",
    "tradonhang": "track",
    "unclear": "unclear",
    "yes": "yes",
}
RECIPIENT_KINDS = {(True, False): "name", (False, True): "phone", (True, True): "both"}


@dataclass(frozen=True)
class Part:
    """One act of a turn."""

    acts: tuple[str, ...]  # any of these is right; one without a kind stands for all of its kinds
    pieces: tuple[tuple[str, Role | None], ...]
    is_marked: bool = True  # False where only an address or a reason would have been

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.pieces)


@dataclass(frozen=True)
class Example:
    parts: tuple[Part, ...]
    lang: str
    state: str = "any"

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.parts)


@dataclass(frozen=True)
class Goods:
    titles: tuple[str, str]  # Vietnamese, English
    names: dict[str, list[str]]  # by language


def lines_of(path: Path) -> Iterator[str]:
    lines = map(str.strip, unicodedata.normalize("NFKC", path.read_text("utf-8")).splitlines())
    return (line for line in lines if line and not line.startswith("# "))


def pieces_of(text: str, spans: tuple[tuple[str, int, int], ...]) -> tuple[tuple[str, Role | None], ...]:
    pieces: list[tuple[str, Role | None]] = []
    position = 0
    for role, start, end in spans:
        pieces += [(text[position:start], None), (text[start:end], Role(role))]
        position = end
    return (*pieces, (text[position:], None))


def marked_part(act: str, text: str) -> Part:
    """Some kinds follow from the spans, and the heads then learn to tell them without."""
    pieces = pieces_of(*phrases.unmark(text))
    roles = {role for _, role in pieces}
    if act == "recipient" and (kind := RECIPIENT_KINDS.get((Role.NAME in roles, Role.PHONE in roles))):
        act = f"recipient.{kind}"
    return Part(("swap.unsent" if act == "swap" and Role.TOTAL in roles else act,), pieces)


def dialogues() -> Iterator[Example]:
    for path in sorted(HERE.glob("dialogues/*.txt")):
        state = act = "any"
        for line in lines_of(path):
            if line.startswith("@ "):
                state = line[2:]
            elif heading := ACT.fullmatch(line):
                act = heading[1]
            else:
                fields = [act, *ACT.split(re.sub(r" *\| *", "\n", line))]
                acts = [(name, text.lstrip(" ")) for name, text in zip(fields[::2], fields[1::2], strict=True)]
                parts = (marked_part(name, text) for name, text in acts if text.strip())
                yield Example(tuple(parts), path.suffixes[0][1:], state)


def single_phrases() -> Iterator[Example]:
    for phrase in phrases.load([HERE / "phrases"]):
        acts = PHRASE_ACTS.get(f"{phrase.intent}.{phrase.kind}", PHRASE_ACTS[phrase.intent]).format(kind=phrase.kind)
        has_no_spans = phrase.intent in ("smalltalk", "yes", "never_mind", "unclear")
        yield Example((Part(tuple(acts.split()), pieces_of(phrase.text, phrase.spans), has_no_spans),), phrase.lang)


def goods(folder: str = "goods", *, variants: bool = False) -> list[Goods]:
    paths = [path for path in sorted(HERE.glob(f"{folder}/*.txt")) if (path.stem == "variants") == variants]
    rows = ([field.strip() for field in line.split("|")] for path in paths for line in lines_of(path))
    return [Goods((vi, en), {"vi": ours.split(", "), "en": theirs.split(", ")}) for vi, en, ours, theirs in rows]
