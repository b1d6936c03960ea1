"""What a request does to the goods in one order: which lines, how many, and for what instead."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from supportbot.agent import thresholds
from supportbot.agent.frame import Act, Role, Span
from supportbot.agent.merging import ITEM_VALUES
from supportbot.agent.records import Question, Turn
from supportbot.agent.shop import LineBrief, OrderBrief
from supportbot.resolving import goods, variants
from supportbot.resolving.numbers import count_in
from supportbot.resolving.orders import lines_named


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
        return [line for line in self.order.lines if line not in self.spared]

    def groups(self) -> list[Act]:
        """An act for each goods named, with the counts and variants that go with it."""
        groups = [list[Span]()]
        spans = [span for span in self.act.spans if span.role in (Role.GOODS, *ITEM_VALUES)]
        for at, span in enumerate(spans):
            leads = span.role == Role.COUNT and [each.role for each in spans[at + 1 : at + 2]] == [Role.GOODS]
            if (leads or span.role == Role.GOODS) and any(each.role == Role.GOODS for each in groups[-1]):
                named = next(each.text for each in groups[-1] if each.role == Role.GOODS)
                if not self.is_same_goods(named, spans[at + leads].text):
                    groups.append([])
            groups[-1].append(span)
        return [Act(name=self.act.name, spans=group) for group in groups]

    def is_same_goods(self, first: str, second: str) -> bool:
        found = [lines_named(text, [self.order], self.turn, is_among=True) for text in (first, second)]
        return first == second or (bool(found[0]) and found[0] == found[1])

    def line(self, group: Act) -> LineBrief:
        lines, named = self.lines, group.texts(Role.GOODS)
        if named and len(self.order.lines) > 1:
            lines = [line for _, line in lines_named(named[0], [self.order], self.turn, is_among=True) if line in lines]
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
        base = self.act.but(
            spans=[span for span in self.act.spans if span not in group.spans or span.role != Role.GOODS]
        )
        options = [
            (
                line.name,
                base.replacing(
                    [Role.OLD], Span(role=Role.GOODS, text=line.product), Span(role=Role.OLD, text=line.variant)
                ),
            )
            for line in (lines or self.lines)[: thresholds.MAX_CHOICES]
        ]
        if self.act.name != "swap":
            options.append(("", base.replacing([Role.GOODS, *ITEM_VALUES], Span(role=Role.ALL, text=""))))
        raise Unsettled(Question(self.act, self.tool, "item", options, "" if lines else named[0]))

    def taken(self) -> list[LineBrief]:
        """What is cancelled or sent back. Only words for the whole order, or none at all, mean all of it."""
        act = self.act
        is_part = act.has(Role.GOODS, *ITEM_VALUES) or (
            act.name != "cancel" and not act.has(Role.CODE, Role.ORDER, Role.ALL, Role.OTHER) and not self.spared
        )
        if not (is_part or (act.name == "fault" and not act.has(Role.ALL))) or not self.order.lines:
            return self.lines
        taken = []
        for group in self.groups():
            if (
                act.has(Role.ALL)
                and group.has(Role.GOODS)
                and not group.has(*ITEM_VALUES)
                and (every := lines_named(group.texts(Role.GOODS)[0], [self.order], self.turn))
            ):
                taken += [line for _, line in every if line in self.lines]
                continue
            line, total = self.line(group), number(group, Role.TOTAL)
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
                and self.tool == "change_items"
                and total is None
                and count != line.quantity
                and count > line.quantity
            ):
                total = count
            variant = line.variant
            if changes_variant or (total is None and not self.act.args.get("same")):
                variant = self.variant(group, product, line.variant if product == line.product else None)
            count = (
                line.quantity
                if total is not None and self.tool == "change_items"
                else min(total or count, line.quantity)
            )
            if self.tool == "change_items" and (product, variant, total or count) == (
                line.product,
                line.variant,
                count,
            ):
                asks = "variant" if changes_variant else "quantity"
                raise Unsettled(
                    Question(
                        self.act,
                        self.tool,
                        asks,
                        self.variant_options(product, line.variant) if changes_variant else (),
                    )
                )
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
                product, variant, total - so_far if total and total > so_far else number(group, Role.COUNT) or 1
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
        base = self.act if found else self.act.replacing([Role.VARIANT, Role.BIGGER, Role.SMALLER])
        options = self.variant_options(product, current if self.tool == "change_items" else None, found)
        raise Unsettled(Question(base, self.tool, "variant", options, "" if found or not named else " ".join(named)))

    def variant_options(
        self, product: str, current: str | None, among: Sequence[str] | None = None
    ) -> list[tuple[str, Act]]:
        listed = self.turn.shop.variants(product)
        names = [name for name in among or listed if listed[name] and name and name != current][
            : thresholds.MAX_CHOICES
        ]
        return [(name, with_variant(self.act, name)) for name in names]


def with_variant(act: Act, name: str) -> Act:
    return act.replacing([Role.VARIANT, Role.BIGGER, Role.SMALLER], Span(role=Role.VARIANT, text=name))


def number(act: Act, *roles: Role) -> int | None:
    return next((count for text in reversed(act.texts(*roles)) if (count := count_in(text)) is not None), None)
