"""What a request does to the goods in one order: which lines, how many, and for what instead."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from supportbot.agent import thresholds
from supportbot.agent.frame import ITEMS, Act, Note, Role, Span
from supportbot.agent.merging import ITEM_VALUES
from supportbot.agent.records import Question, Turn
from supportbot.agent.shop import LineBrief, OrderBrief
from supportbot.resolving import goods, variants
from supportbot.resolving.numbers import count_in, counts_in
from supportbot.resolving.orders import holding, lines_named


class Unsettled(Exception):
    def __init__(self, question: Question) -> None:
        super().__init__(question.asks)
        self.question = question


@dataclass
class Items:
    """Each method gives its answer, or raises `Unsettled` with the question to ask."""

    act: Act
    tool: str
    order: OrderBrief
    spared: Sequence[LineBrief]
    turn: Turn

    @property
    def lines(self) -> list[LineBrief]:
        """Without what is to be left alone."""
        kept = {line.name: line.quantity for line in self.spared}
        lines = (replace(line, quantity=line.quantity - kept.get(line.name, 0)) for line in self.order.lines)
        return [line for line in lines if line.quantity > 0]

    def named(self, text: str) -> list[LineBrief]:
        names = {line.name for _, line in lines_named(text, [self.order], self.turn, is_among=True)}
        return [line for line in self.lines if line.name in names]

    def groups(self) -> list[Act]:
        """An act for each goods named, with the counts and variants that go with it."""
        groups: list[Act] = []
        for group in by_goods(self.act):
            twin = next((each for each in groups[-1:] if self.is_same_goods(each, group)), None)
            if twin:
                twin.spans += group.spans
            else:
                groups.append(group)
        return groups

    def is_same_goods(self, first: Act, second: Act) -> bool:
        telling = (Role.OLD,) if self.act.name == "swap" else (Role.OLD, Role.VARIANT)
        one, other = first.texts(Role.GOODS)[0], second.texts(Role.GOODS)[0]
        is_alike = one == other or [] != self.named(one) == self.named(other)
        return is_alike and not (first.has(*telling) and second.has(*telling))

    def about(self, group: Act) -> Act:
        """The request with this group last, which is where an answer's spans are added."""
        if group not in (groups := self.groups()):
            return self.act
        groups = [*(each for each in groups if each != group), group]
        order = {Role.COUNT: 0, Role.GOODS: 1}
        spans = (span for each in groups for span in sorted(each.spans, key=lambda span: order.get(span.role, 2)))
        return self.act.replacing([Role.GOODS, *ITEM_VALUES], *spans)

    def line(self, group: Act) -> LineBrief:
        lines, named = self.lines, group.texts(Role.GOODS)
        # An order's only line is the one if they have just picked that order, or the name may be a word of a story.
        is_surely_goods = any(
            span.role == Role.GOODS and span.chance >= thresholds.SECOND_GOODS for span in group.spans
        )
        if named and (len(self.order.lines) > 1 or (is_surely_goods and self.turn.state.asked != "order")):
            lines = self.named(named[0])
        if not lines and group.has(Role.VARIANT) and self.act.name == "swap" and self.turn.state.asked == "order":
            lines = [line for line in self.lines if self.fitting(group, line.product, line.variant)]
        has_variant = group.texts(Role.OLD) or (group.texts(Role.VARIANT) if self.act.name != "swap" else [])
        narrowings = [
            lambda line: has_variant and variants.choices_in(has_variant[0], [line.variant], self.turn.likeness),
            lambda line: (
                self.act.name == "swap"
                and group.has(Role.VARIANT)
                and self.fitting(group, line.product, line.variant) not in (None, [], [line.variant])
            ),
            lambda line: not named and group.has(Role.TOTAL) and line.quantity > (number(group, Role.TOTAL) or 0),
            lambda line: (
                not named and any(goods.overlap(text, line.product) == 1 for text in self.act.texts(Role.ORDER))
            ),
        ]
        for suits in narrowings:
            lines = [line for line in lines if len(lines) > 1 and suits(line)] or lines
        if len(lines) == 1:
            return lines[0]
        raise self.which_item(group, lines, "" if lines or not named else named[0])

    def which_item(self, group: Act, lines: Sequence[LineBrief], unmatched: str) -> Unsettled:
        act = self.about(group).but(spared=[] if unmatched else self.act.spared)
        base = act.but(spans=[span for span in act.spans if span not in group.spans or span.role != Role.OLD])

        def with_line(line: LineBrief) -> Act:
            spans = [Span(role=Role.GOODS, text=line.product), Span(role=Role.OLD, text=line.variant)]
            at = max((at for at, span in enumerate(base.spans) if span.role == Role.GOODS), default=len(base.spans))
            return base.but(spans=[*base.spans[:at], *spans, *base.spans[at + 1 :]])

        options = [(line.name, with_line(line)) for line in (lines or self.lines)[: thresholds.MAX_CHOICES]]
        if self.act.name not in ("swap", "add"):
            options.append(("", base.replacing([Role.GOODS, *ITEM_VALUES], Span(role=Role.ALL, text=""))))
        return Unsettled(Question(act.noting(Note.MAY_BE_PART), self.tool, "item", options, unmatched))

    def taken(self) -> list[LineBrief]:
        """What is cancelled or sent back. Only words for the whole order, or none at all, mean all of it."""
        act = self.act
        is_part = act.has(Role.GOODS, *ITEM_VALUES) or (
            act.name != "cancel" and not act.has(Role.CODE, Role.ORDER, Role.ALL, Role.OTHER) and not self.spared
        )
        is_part |= (act.name == "fault" or Note.MAY_BE_PART in act.notes) and not act.has(Role.ALL)
        kept = [span.text for span in act.spared if span.role == Role.GOODS]
        if self.order.lines and not is_part and (strangers := [text for text in kept if not holding(text, self.turn)]):
            raise self.which_item(Act(name=act.name), [], strangers[0])  # the exception may be any of its lines
        if not (is_part and self.order.lines):
            return self.lines
        taken = []
        for group in self.groups():
            if (
                act.has(Role.ALL)
                and group.has(Role.GOODS)
                and not group.has(*ITEM_VALUES)
                and (every := self.named(group.texts(Role.GOODS)[0]))
            ):
                taken += every
                continue
            line, total = self.line(group), number(group, Role.TOTAL)
            leaves_all = total and total >= line.quantity and not self.spared
            may_be_fewer = not group.has(Role.COUNT, Role.TOTAL) and any(n < line.quantity for n in loose_numbers(act))
            if act.name == "cancel" and (leaves_all or may_be_fewer):
                raise Unsettled(Question(self.about(group), self.tool, "quantity", about=line.name))
            quantity = (
                line.quantity - total
                if total and total < line.quantity and act.name == "cancel"
                else number(group, Role.COUNT, Role.TOTAL)
            )
            taken.append(LineBrief(line.product, line.variant, min(quantity or line.quantity, line.quantity)))
        return list(dict.fromkeys(taken))

    def swaps(self) -> Iterator[tuple[LineBrief, LineBrief]]:
        """What goes, and what comes in its place."""
        groups = self.groups()
        for group in groups:
            if not group.has(*ITEM_VALUES):  # "the shirt and the skirt in L"
                group = group.replacing(
                    [], *(span for span in groups[-1].spans if span.role in ITEM_VALUES and span.role != Role.OLD)
                )
            line, total = self.line(group), number(group, Role.TOTAL)
            product = self.product(group.texts(Role.INSTEAD)[-1], line) if group.has(Role.INSTEAD) else line.product
            changes_variant = group.has(Role.VARIANT, Role.BIGGER, Role.SMALLER) or product != line.product
            count = number(group, Role.COUNT) or line.quantity
            if (
                not changes_variant
                and self.tool == ITEMS
                and total is None
                and count != line.quantity
                and count > line.quantity
            ):
                total = count
            loose = set(loose_numbers(self.act)) - {line.quantity, total}
            if self.tool == ITEMS and loose and not changes_variant and len(groups) == 1:
                raise Unsettled(Question(self.act, self.tool, "quantity", about=line.name))
            variant = line.variant
            if changes_variant or (total is None and Note.SAME_AGAIN not in self.act.notes):
                variant = self.variant(group, product, line.variant if product == line.product else None)
            count = line.quantity if total is not None and self.tool == ITEMS else min(total or count, line.quantity)
            if self.tool == ITEMS and (product, variant, total or count) == (
                line.product,
                line.variant,
                count,
            ):
                act = self.about(group)
                options = self.variant_options(act, product, line.variant) if changes_variant else []
                asks = "variant" if changes_variant else "quantity"
                raise Unsettled(Question(act, self.tool, asks, options, about=line.name))
            yield (
                LineBrief(line.product, line.variant, count),
                LineBrief(product, variant, count if total is None else total),
            )

    def added(self) -> Iterator[LineBrief]:
        groups = self.groups()
        # In "a spoon to go with the bowls", the bowls only say which order.
        is_held = [
            not g.has(*ITEM_VALUES) and any(lines_named(text, [self.order], self.turn) for text in g.texts(Role.GOODS))
            for g in groups
        ]
        for group in [group for group, held in zip(groups, is_held, strict=True) if not held] or groups[:1]:
            named = group.texts(Role.GOODS, Role.INSTEAD)
            if not (named or group.has(Role.VARIANT)) and self.act.has(
                Role.ORDER
            ):  # what goes into it was not made out
                products = dict.fromkeys(line.product for line in self.lines)
                options = [(name, self.act.replacing([], Span(role=Role.GOODS, text=name))) for name in products]
                raise Unsettled(Question(self.act, self.tool, "product", options[: thresholds.MAX_CHOICES]))
            product = self.product(named[0]) if named else self.line(group).product
            held = [line for line in self.order.lines if line.product == product]
            current = held[0].variant if len(held) == 1 else None
            variant = (
                current
                if current is not None and not group.has(Role.VARIANT)
                else self.variant(group, product, current)
            )
            so_far, total = sum(line.quantity for line in held if line.variant == variant), number(group, Role.TOTAL)
            yield LineBrief(
                product,
                variant,
                total - so_far if total and total > so_far else number(group, Role.COUNT, Role.TOTAL) or 1,
            )

    def product(self, text: str, replaced: LineBrief | None = None) -> str:
        """In a shop with no catalogue, the customer's own words, for staff to read."""
        listed, held = self.turn.shop.products(text), [line.product for line in self.order.lines if line != replaced]
        found = goods.best(text, [(name, name) for name in dict.fromkeys([*held, *listed])], self.turn.likeness)
        found = [name for name in found if name in held] or found
        if len(found) == 1 or not (found or listed):
            return found[0] if found else text
        role = Role.INSTEAD if replaced else Role.GOODS
        spans = [span for span in self.act.spans if span.text != text]
        options = [(name, self.act.but(spans=[Span(role=role, text=name), *spans])) for name in found]
        raise Unsettled(
            Question(
                self.act.but(spans=spans),
                self.tool,
                "product",
                options[: thresholds.MAX_CHOICES],
                "" if found else text,
            )
        )

    def fitting(self, group: Act, product: str, current: str | None) -> list[str] | None:
        listed = list(self.turn.shop.variants(product))
        found = variants.wanted(group.texts(Role.VARIANT), listed, current, self.turn.likeness)
        if (
            found
            and len(found) == 1
            and group.has(Role.BIGGER, Role.SMALLER)
            and not any(variants.size_rank(text) is not None for text in group.texts(Role.VARIANT))
        ):
            return variants.stepped(found[0], listed, 1 if group.has(Role.BIGGER) else -1)
        return found

    def variant(self, group: Act, product: str, current: str | None) -> str:
        listed, named = self.turn.shop.variants(product), group.texts(Role.VARIANT, Role.BIGGER, Role.SMALLER)
        if not listed and (named or not current):
            return ", ".join(named)
        found = self.fitting(group, product, current) if named else list(listed)
        if found and len(found) == 1:
            return found[0]
        act = self.about(group) if found else with_variant(self.about(group), None)
        options = self.variant_options(act, product, current if self.tool == ITEMS else None, found)
        unmatched = "" if found or not named else " ".join(named)
        raise Unsettled(Question(act, self.tool, "variant", options, unmatched, about=product))

    def variant_options(
        self, act: Act, product: str, current: str | None, among: Sequence[str] | None = None
    ) -> list[tuple[str, Act]]:
        listed = self.turn.shop.variants(product)
        names = [name for name in among or listed if listed[name] and name and name != current]
        return [(name, with_variant(act, name)) for name in names[: thresholds.MAX_CHOICES]]


def by_goods(act: Act) -> list[Act]:
    """Values stand before their goods or after them: "two black caps", "mũ đen 2 cái". The outermost show which."""
    spans = [span for span in act.spans if span.role in (Role.GOODS, *ITEM_VALUES)]
    places = [at for at, span in enumerate(spans) if span.role == Role.GOODS]
    if len(places) < 2:
        return [Act(name=act.name, spans=spans)]
    before, after = {span.role for span in spans[: places[0]]}, {span.role for span in spans[places[-1] :]}
    leading = before | ({Role.COUNT} - after)
    groups = [Act(name=act.name) for _ in places]
    for at, span in enumerate(spans):
        owner = bisect_left(places, at) if span.role in leading else bisect_right(places, at) - 1
        groups[min(max(owner, 0), len(places) - 1)].spans.append(span)
    return groups


def with_variant(act: Act, name: str | None) -> Act:
    """For the goods named last."""
    places = [at for at, span in enumerate(act.spans) if span.role == Role.GOODS]
    start = places[-1] if len(places) > 1 else 0
    own = [span for span in act.spans[start:] if span.role not in (Role.VARIANT, Role.BIGGER, Role.SMALLER)]
    return act.but(spans=[*act.spans[:start], *own, *([Span(role=Role.VARIANT, text=name)] if name else [])])


def loose_numbers(act: Act) -> list[int]:
    """A change must account for every number: these are in no span, and may be the count that was meant."""
    words = act.words
    if act.has(Role.COUNT, Role.TOTAL):  # only what follows can put it right
        words = words.rpartition(act.texts(Role.COUNT, Role.TOTAL)[-1])[2]
    for span in act.spans:
        words = words.replace(span.text, " ") if span.text else words
    return counts_in(words)


def number(act: Act, *roles: Role) -> int | None:
    return next((count for text in reversed(act.texts(*roles)) if (count := count_in(text)) is not None), None)
