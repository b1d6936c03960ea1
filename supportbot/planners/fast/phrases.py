"""Phrases: files named `INTENT.LANG.txt`, with a phrase on each line.

`[kind]` starts a group of phrases that mean the same; `{argument: words}` marks a part that a tool takes as typed.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

MARK = re.compile(r"\{(\w+): *(.*?)\}")


@dataclass(frozen=True)
class Phrase:
    text: str
    intent: str
    kind: str = ""
    lang: str = "en"
    spans: tuple[tuple[str, int, int], ...] = ()  # argument, start, end


def load(folders: Iterable[Path]) -> list[Phrase]:
    return [phrase for folder in folders for path in sorted(folder.glob("*.*.txt")) for phrase in read(path)]


def read(path: Path) -> Iterator[Phrase]:
    intent, lang, _ = path.name.rsplit(".", 2)
    kind = ""
    for line in map(str.strip, unicodedata.normalize("NFKC", path.read_text("utf-8-sig")).splitlines()):
        if heading := re.fullmatch(r"\[(\w+)\]", line):
            kind = heading[1]
        elif line and not line.startswith("# "):
            text, spans = unmark(line)
            yield Phrase(text, intent, kind, lang, spans)


def unmark(line: str) -> tuple[str, tuple[tuple[str, int, int], ...]]:
    spans = []
    while mark := MARK.search(line):
        spans.append((mark[1], mark.start(), mark.start() + len(mark[2])))
        line = line[: mark.start()] + mark[2] + line[mark.end() :]
    return line, tuple(spans)
