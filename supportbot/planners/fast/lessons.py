"""What staff taught. A lesson is kept beside the fitted heads, so it works at once and undoing it leaves no trace."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from supportbot.agent import thresholds
from supportbot.agent.frame import SMALL_TALK, Act, act_of, tool_of
from supportbot.agent.text import fold, words
from supportbot.planners.fast.reader import Reader, Reading

NEAR = 0.68  # the mean of two likenesses: of the words, and of the meaning
SAME_READING = 0.3  # an act that is this much likelier than in the lesson's message comes from the words that differ


@dataclass(frozen=True)
class Lesson:
    intent: str
    words: frozenset[str]
    vector: np.ndarray
    overrules: dict[str, float]  # how likely each act is, as its own message is read


def bare(reading: Reading) -> str:
    return " ".join(words(reading.spelled)) or reading.spelled


class Lessons:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.version: object = None
        self.by_text: dict[str, Lesson] = {}
        self.known: dict[tuple[str, str], tuple[str, Lesson]] = {}

    def teach(self, lessons: Sequence[tuple[str, str]], version: object = None) -> None:
        """Replace the lessons: each a message and its intent. Only new ones are read."""
        self.known = {lesson: self.known.get(lesson) or self.learnt(*lesson) for lesson in lessons}
        self.by_text, self.version = dict(self.known.values()), version

    def learnt(self, text: str, intent: str) -> tuple[str, Lesson]:
        reading = self.reader.read(text)
        own_words = frozenset(words(fold(reading.spelled)))
        return bare(reading), Lesson(intent, own_words, reading.vector, dict(reading.whole.acts))

    def applied(self, reading: Reading, read: Act) -> Act | None:
        """The taught act, for the same words, or for like ones that were not surely read as something else."""
        if not (lessons := self.by_text):
            return None
        if (lesson := lessons.get(bare(reading))) is None:
            typed = frozenset(words(fold(reading.spelled)))

            def nearness(lesson: Lesson) -> float:
                return (
                    len(typed & lesson.words) / (len(typed | lesson.words) or 1) + float(lesson.vector @ reading.vector)
                ) / 2

            lesson = max(lessons.values(), key=nearness)
            is_sure = read.chance >= thresholds.SURE_OF_CHANGE and read.name not in ("story", "unclear")
            is_same_misreading = reading.whole.acts[read.name] - lesson.overrules[read.name] < SAME_READING
            if nearness(lesson) < NEAR or (is_sure and not is_same_misreading):
                return None
        is_finer = tool_of(read.name) == lesson.intent or (read.name in SMALL_TALK and act_of(lesson.intent) == "ack")
        return read.but(name=read.name if is_finer else act_of(lesson.intent), chance=1)
