"""Find the policy that answers a question, or none: the nearest wrong answer is worse than "I don't know".

The phrases teach common topics, such as instalments or warranty, both as questions and as shops' answers; a policy
answers a question on a topic that one of its sentences covers. On any other topic, the two must be plainly alike.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from supportbot.agent.shop import PolicyText
from supportbot.agent.text import fold, words
from supportbot.planners.fast.reader import Reader, Reading, Stretch

UNCOMMON = "uncommon"  # the kind of phrase that stands for every topic without a kind of its own
ON_TOPIC = 0.5
ALIKE, PLAINLY_ALIKE, VERY_ALIKE = 0.5, 0.6, 0.65
COMMON = 1400  # words seen more often than this in training say nothing about a topic
DETAILS_FIRST = ("bank", "hotline")  # on its other subjects, a written policy says more than the shop's details


@dataclass(frozen=True)
class Profile:
    topics: np.ndarray  # how surely some part of it covers each
    words: frozenset[str]
    questions: frozenset[str]
    vectors: np.ndarray


class PolicyFinder:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.subjects = [label[7:] for label in reader.labels if label.startswith("policy.") and UNCOMMON not in label]
        speller = reader.splitter.speller
        self.counts = Counter[str]()
        for word, count in (speller.counts + speller.english).items():
            self.counts[fold(word)] += count
        self.profile = lru_cache(1024)(self._profile)  # keyed by the text, so an edit is seen at once

    def find(self, question: str, policies: Sequence[PolicyText], in_turn: Stretch | None = None) -> int | None:
        """`in_turn` is how the question was read among the other words of its turn."""
        reading = self.reader.read(question)
        topics, scores = np.maximum(self.topics(reading.whole), self.topics(in_turn or reading.whole)), []
        written = topics.copy()  # a policy on payment also answers what may be about a transfer
        written[self.subjects.index("payment")] += topics[self.subjects.index("bank")]
        for policy in policies:
            if policy.subject:
                is_asked = topics[self.subjects.index(policy.subject)] >= ON_TOPIC
                scores.append(is_asked * (9 if policy.subject in DETAILS_FIRST else 0.01))
                continue
            profile = self.profile(policy)
            on_topic, alike = float(written @ profile.topics), self.likeness(reading, profile)
            have_clear_topics = topics.max() > 0.8 and profile.topics.max() > 0.8
            is_answer = on_topic >= ON_TOPIC or alike >= (VERY_ALIKE if have_clear_topics else ALIKE)
            scores.append(on_topic + 1.5 * alike + 9 * (alike > 1) if is_answer else 0)
        return int(np.argmax(scores)) if any(scores) else None

    def has_plain_answer(self, question: str, policies: Sequence[PolicyText]) -> bool:
        """For a question that the heads would call off topic, though this shop has written a policy on it."""
        written = (self.profile(policy) for policy in policies if not policy.subject)
        return any(self.likeness(self.reader.read(question), profile) >= PLAINLY_ALIKE for profile in written)

    def topics(self, stretch: Stretch) -> np.ndarray:
        """How likely each common topic is, given that the text is about the shop's terms, if it seems so at all."""
        kinds = stretch.kinds("policy")
        return np.array([kinds[subject] for subject in self.subjects]) / max(sum(kinds.values()), 0.3)

    def likeness(self, question: Reading, profile: Profile) -> float:
        if " ".join(words(question.spelled)) in profile.questions:
            return 2
        asked = self.telling_words(question.spelled)
        shared = sum(weight for word, weight in asked.items() if word in profile.words) / (sum(asked.values()) + 3)
        return (shared + float((profile.vectors @ question.vector).max())) / 2

    def telling_words(self, spelled: str) -> dict[str, float]:
        """Rare words with their rarity. English ones are cut to a stem; Vietnamese ones are shorter than that."""
        rarities = {word: math.log(COMMON / (self.counts[word] + 1)) for word in words(fold(spelled))}
        return {word.removesuffix("s")[:6]: rarity for word, rarity in rarities.items() if rarity > 0}

    def _profile(self, policy: PolicyText) -> Profile:
        sentences = [part for answer in policy.answers for part in re.split(r"(?<=[.!?])\s+|\n", answer)]
        parts = [
            self.reader.read(part) for part in (policy.topic or "?", *policy.questions, *sentences) if part.strip()
        ]
        return Profile(
            np.max([self.topics(part.whole) for part in parts], axis=0),
            frozenset(word for part in parts for word in self.telling_words(part.spelled)),
            frozenset(" ".join(words(self.reader.read(question).spelled)) for question in policy.questions),
            np.stack([part.vector for part in parts]),
        )
