"""Make many turns of few: other goods and addresses in them, several joined, cut into bursts, and badly typed."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from supportbot.agent.frame import SMALL_TALK, Role
from supportbot.agent.text import fold
from supportbot.planners.fast.features import CUES, Vocabulary
from supportbot.planners.fast.spelling import SHORT_FORMS, telex_forms
from supportbot.resolving.places import places_in
from training.corpus import Example, Goods, Part
from training.inventions import Inventor

COPIES = 3  # of each line of dialogue
SHORT = 4  # words. People send far more of these than writers think of, so each counts thrice
VARIED = 0.3  # the share of phrases that are seen once more, in another form
JOINTS = {
    "vi": ["\n"] * 5
    + [", ", ", ", ". ", " ", " và ", ", với lại ", ", còn ", "\nvới ", ". À mà ", "? ", ", tiện thể "],
    "en": ["\n"] * 4 + [", ", ". ", ". ", " and ", ", and ", ". Also, ", "\nalso ", ". Oh and ", "? "],
}
FILLERS = ("story", "story", "greeting", "thanks", "ack")
NEVER_JOINED = (*SMALL_TALK, "story", "unclear", "other", "yes", "no", "never_mind", "press", "inform", "correct")
# The requests that lead to each card.
BEFORE = {
    "card cancel": ["cancel"],
    "card address": ["address"],
    "card recipient": ["recipient"],
    "card items": ["swap", "swap", "add"],
    "card return": ["return", "swap"],
}
NAMING_GOODS = (Role.GOODS, Role.ORDER, Role.INSTEAD)
SHORTENED = {
    lang: {full: [short for short in forms if full in forms[short]] for fulls in forms.values() for full in fulls}
    for lang, forms in SHORT_FORMS.items()
}


class Composer:
    """Each turn has a seed of its own, so adding data leaves the others, and their cached vectors, as they were."""

    def __init__(
        self,
        dialogues: Sequence[Example],
        phrases: Sequence[Example],
        goods: Sequence[Goods],
        variants: Sequence[Goods],
    ) -> None:
        self.dialogues, self.phrases, self.goods, self.variants = dialogues, phrases, goods, variants
        self.random = Inventor()
        self.values: dict[tuple[str, Role | None], list[str]] = defaultdict(list)
        self.by_act: dict[tuple[str, str], list[Example]] = defaultdict(list)
        for example in [*dialogues, *phrases]:
            if example.state == "any":
                self.by_act[example.lang, example.parts[0].acts[0].partition(".")[0]].append(example)
            for part in example.parts:
                for text, role in part.pieces:
                    self.values[example.lang, role].append(text)

    def turns(self) -> Iterator[Example]:
        random = self.random
        for example in self.dialogues:
            yield from [example] * (3 if len(example.text.split()) <= SHORT else 1)
            for copy in range(COPIES if any(role for part in example.parts for _, role in part.pieces) else 2):
                random.seed(f"{copy} {example.text}")
                varied = self.refilled(example)
                yield self.mistyped(self.padded(varied) if random.random() < 0.3 else varied)
            if self.is_request(example):
                yield self.mistyped(self.joined(example))
            if example.state in BEFORE and example.parts[0].acts[0] in ("correct", "never_mind", "keep"):
                yield from (self.mistyped(self.in_one_burst(example)) for _ in range(4))
            if random.random() < 0.06 and self.is_request(example):
                yield self.mistyped(self.after_giving_up(example))
        for example in self.phrases:
            yield example
            random.seed(example.text)
            if random.random() < VARIED:
                varied = self.refilled(example)
                if self.is_request(example) and random.random() < 0.4:
                    yield self.mistyped(self.joined(example))
                else:
                    yield self.mistyped(self.padded(varied) if random.random() < 0.4 else varied)

    def is_request(self, example: Example) -> bool:
        return example.state == "any" and example.parts[0].acts[0] not in NEVER_JOINED

    def refilled(self, example: Example) -> Example:
        def refill(part: Part) -> Part:
            pieces = (
                (self.random.fill("DH{nnnn}"), None)
                if role == Role.ORDER and self.random.random() < 0.12
                else (self.value(text, role, example.lang), role)
                for text, role in part.pieces
            )
            return replace(part, pieces=tuple(pieces))

        return replace(example, parts=tuple(map(refill, example.parts)))

    def value(self, text: str, role: Role | None, lang: str) -> str:
        random = self.random
        if role is None or random.random() < 0.2:
            return text
        if role in NAMING_GOODS:
            goods = random.choice(self.goods)
            title = " ".join(goods.titles[lang == "en"].lower().split()[: random.randint(2, 4)])
            return random.choice([*goods.names[lang], title, random.choice(self.values[lang, Role.GOODS])])
        if role == Role.VARIANT and random.random() < 0.7:
            return random.choice(
                [random.choice(random.choice(self.variants).names[lang]), *random.sample(self.values[lang, role], 2)]
            )
        if role == Role.ADDRESS and (places := places_in(text)):
            if places[0].start == 0:
                return random.province(lang)
            return random.address(lang) if len(text.split()) > 4 else text
        if role == Role.REASON and random.random() < 0.3:
            return random.choice(self.values[lang, role])
        inventions = {Role.NAME: random.name, Role.AMOUNT: random.amount, Role.UNDER: random.amount}
        return random.phone() if role == Role.PHONE else inventions[role](lang) if role in inventions else text

    def padded(self, example: Example) -> Example:
        """With a greeting, thanks or a story, which belong to the act beside them."""
        random, (first, *rest), last = self.random, example.parts, example.parts[-1]
        act = random.choice(FILLERS)
        if first.acts[0] in (*SMALL_TALK, "unclear", "yes", "no", "never_mind") or example.state == "asked reason":
            return example
        filler = min(
            random.sample(self.by_act[example.lang, act], 1 if act == "story" else 3), key=lambda e: len(e.text)
        )
        gap = random.choice(["\n", "\n", ", ", ". ", " "])
        if act in ("greeting", "ack") or (act == "story" and random.random() < 0.5):
            return replace(example, parts=(replace(first, pieces=((filler.text + gap, None), *first.pieces)), *rest))
        return replace(example, parts=(*example.parts[:-1], ending_with(last, gap + filler.text)))

    def joined(self, example: Example) -> Example:
        """With one or two more requests. Questions on the shop's terms often come together."""
        random, lang = self.random, example.lang
        parts = list(self.refilled(example).parts)
        own = parts[0].acts[0].partition(".")[0]
        is_terms = parts[0].acts[0].startswith(("policy", "fee"))
        for _ in range(random.choice([1, 1, 2] if is_terms else [1])):
            acts = [act for language, act in self.by_act if language == lang and act not in NEVER_JOINED]
            act = random.choice(
                ["policy"] * 4 + ["fee"] if is_terms else [*acts, *["policy", "track", "keep"] * 4, *[own] * 3, "fee"]
            )
            other = self.refilled(min(random.choices(self.by_act[lang, act], k=2), key=lambda each: len(each.text)))
            is_alike = {*other.parts[0].acts} & {*parts[-1].acts} or act == own != "policy"
            if is_alike and not (names_goods(parts[-1]) and names_goods(other.parts[0])):
                continue  # nothing would tell it from one request
            before, after = (parts, list(other.parts)) if random.random() < 0.5 else (list(other.parts), parts)
            mark, link = re.split(r"(?<=[\s])", random.choice(JOINTS[lang]), maxsplit=1)
            linked = replace(after[0], pieces=((link, None), *after[0].pieces))
            parts = [*before[:-1], ending_with(before[-1], mark), linked, *after[1:]]
        return replace(example, parts=tuple(parts))

    def in_one_burst(self, example: Example) -> Example:
        """A second thought, sent before the card could come."""
        random = self.random
        requests = random.sample(self.by_act[example.lang, random.choice(BEFORE[example.state])], 3)
        *parts, last = self.refilled(max(requests, key=lambda each: len(each.parts[-1].pieces))).parts
        return Example((*parts, ending_with(last, "\n"), *self.refilled(example).parts), example.lang)

    def after_giving_up(self, example: Example) -> Example:
        random = self.random
        dropping = min(random.sample(self.by_act[example.lang, "never_mind"], 4), key=lambda each: len(each.text))
        first = ending_with(replace(dropping.parts[0], acts=("never_mind",)), random.choice([", ", ". ", "\n"]))
        state = random.choice([cue for cue in CUES if not cue.startswith("after")])
        return Example((first, *self.refilled(example).parts), example.lang, state)

    def mistyped(self, example: Example) -> Example:
        random, lang = self.random, example.lang
        comma = random.choice([",", ",", ",", "\n", "\n", ""])
        is_lower, is_bare = random.random() < 0.4, lang == "vi" and random.random() < 0.2
        shortening, telex = random.choice([0, 0, 0.5]), 0.7 if lang == "vi" and random.random() < 0.02 else 0

        def word(found: re.Match[str]) -> str:
            typed = found[0]
            if typed in SHORTENED[lang] and random.random() < shortening:
                return random.choice(SHORTENED[lang][typed])
            if random.random() < telex:
                return max(sorted(telex_forms(typed.lower())), key=len)
            if len(typed) > 3 and random.random() < 0.02:
                at = random.randrange(1, len(typed) - 1)
                return typed[:at] + random.choice(["", typed[at] * 2]) + typed[at + 1 :]
            return typed

        def retyped(text: str, role: Role | None) -> str:
            if role in (None, Role.REASON):
                text = re.sub(r"[^\W\d_]+", word, text)
            if role in (None, Role.ADDRESS):
                text = re.sub(r", ", lambda _: random.choice([", ", comma if comma == "\n" else f"{comma} "]), text)
            return fold(text) if is_bare else text.lower() if is_lower else text

        parts = (replace(p, pieces=tuple((retyped(*piece), piece[1]) for piece in p.pieces)) for p in example.parts)
        return replace(example, parts=tuple(parts))

    def cue(self, example: Example) -> str:
        """What the bot had just done. A turn that stands by itself is seen after anything."""
        random, act = self.random, example.parts[0].acts[0]
        if example.state != "any":
            # Scraps also come with nothing before them, or after something else than their writer had in mind.
            is_loose = example.state != "asked reason" and act != "press" and random.random() < 0.2
            return random.choice(["", *CUES]) if is_loose else example.state
        cue = random.choice(CUES) if random.random() < 0.35 else ""
        return "" if cue == "asked reason" and act in ("story", "other", "keep.goods") else cue

    def vocabulary(self, example: Example) -> Vocabulary:
        """The goods of an invented customer, who usually owns those that they name, if the languages agree."""
        random = self.random
        pieces = [piece for part in example.parts for piece in part.pieces]
        if random.random() < 0.15:
            return Vocabulary()
        is_owned = random.random() < (0.75 if example.lang == "vi" else 0.25)
        products = [goods.titles[0] for goods in random.sample(self.goods, random.randint(1, 7))]
        variants = [variant.titles[0] for variant in random.sample(self.variants, random.randint(0, 9))]
        variants += random.sample(["S", "M", "L", "XL", "39", "40", "2", "500 ml"], 3)
        if is_owned:
            products += [text for text, role in pieces if role in NAMING_GOODS]
            variants += [text for text, role in pieces if role in (Role.VARIANT, Role.OLD) and len(text) < 12]
        return Vocabulary.of(products, variants)


def names_goods(part: Part) -> bool:
    return any(role in NAMING_GOODS for _, role in part.pieces)


def ending_with(part: Part, text: str) -> Part:
    return replace(part, pieces=(*part.pieces, (text, None)))
