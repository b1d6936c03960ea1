"""Recognise a shop's own tools, from their phrases or else their descriptions. Fitting this takes seconds."""

from collections.abc import Mapping, Sequence

import numpy as np
import scipy.sparse

from supportbot.agent.frame import OUT_OF_SCOPE, TOOLS, Act, act_of
from supportbot.agent.text import fold
from supportbot.agent.tool import Source, Spec
from supportbot.planners.fast.encoder import meaning
from supportbot.planners.fast.phrases import Phrase
from supportbot.planners.fast.quotes import QuoteFinder
from supportbot.planners.fast.reader import Reader, Reading
from supportbot.resolving.arguments import is_named

DESCRIPTION_WEIGHT = 12  # one description must hold its own among many messages
MEANING_WEIGHT = 2.0
WORTH_OFFERING = 0.15


class OwnTools:
    def __init__(self, reader: Reader, tools: Mapping[str, Spec], phrases: Sequence[Phrase]) -> None:
        self.tools = tools
        phrases = [phrase for phrase in phrases if phrase.intent in tools]
        self.untrained = [name for name in tools if name not in {*TOOLS.values(), *(p.intent for p in phrases)}]
        self.quotes = quote_finders(tools, phrases)
        examples = [(phrase.text, phrase.intent, 1) for phrase in phrases]
        for name in self.untrained:
            examples += [(text, name, DESCRIPTION_WEIGHT) for text in (tools[name].description, name.replace("_", " "))]
        self.classifier = None
        if examples:
            self.fit(reader, [*examples, *((text, "", 1) for text in reader.background)])

    def fit(self, reader: Reader, examples: Sequence[tuple[str, str, int]]) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer  # only a shop with tools of its own pays for it
        from sklearn.linear_model import LogisticRegression

        texts, names, weights = zip(*examples, strict=True)
        spelled = [reader.splitter.respell(text) for text in texts]
        vectors = np.stack([meaning(rows).numpy() for rows in reader.encoder.encode_all(spelled)])
        self.terms = TfidfVectorizer(preprocessor=fold, ngram_range=(1, 2)).fit(map(" ".join, spelled))
        self.classifier = LogisticRegression(C=20, max_iter=500).fit(
            self.features(list(map(" ".join, spelled)), vectors), names, weights
        )

    def features(self, spelled: Sequence[str], vectors: np.ndarray) -> scipy.sparse.csr_matrix:
        return scipy.sparse.hstack([self.terms.transform(spelled), MEANING_WEIGHT * vectors], "csr")

    def chances(self, reading: Reading) -> dict[str, float]:
        if self.classifier is None:
            return {}
        row = self.classifier.predict_proba(self.features([reading.spelled], reading.vector[None]))[0]
        return {str(name): float(chance) for name, chance in zip(self.classifier.classes_, row, strict=True) if name}

    def read(self, reading: Reading, read: Act) -> Act | None:
        chances = self.chances(reading)
        named = [name for name in self.untrained if is_named(self.tools[name], read.words)]
        if len(named) == 1 and (read.name in (*OUT_OF_SCOPE, "policy", "story", "unclear") or read.chance < 0.5):
            chances[named[0]] = 1
        name = max(chances, key=chances.__getitem__, default=None)
        if name is None or chances[name] < WORTH_OFFERING:
            return None
        found = {argument: finder.find(read.words) for (tool, argument), finder in self.quotes.items() if tool == name}
        args = {argument: read.words[slice(*span)] for argument, span in found.items() if span}
        return read.but(name=act_of(name), kind="", args=args, chance=chances[name])


def quote_finders(tools: Mapping[str, Spec], phrases: Sequence[Phrase]) -> dict[tuple[str, str], QuoteFinder]:
    marked = {(phrase.intent, argument) for phrase in phrases for argument, _, _ in phrase.spans}
    return {
        (tool, argument): QuoteFinder(argument, [phrase for phrase in phrases if phrase.intent == tool])
        for tool, argument in sorted(marked)
        if argument in tools[tool].named(Source.QUOTE) and tool not in TOOLS.values()
    }
