"""The agent's view of the shop and of the asking customer's orders. Everything is fetched once, and only if needed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from django.db.models import Q
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from orders.codes import Mention
from orders.models import Order, Product, Status, Variant
from supportbot.agent.shop import LineBrief, OrderBrief, PolicyText, RequestBrief
from supportbot.agent.text import words
from supportbot.agent.tool import Fit
from supportbot.tools.context import RECENT_ORDERS, Context, with_details
from supportbot.tools.order_tool import goods_in
from supportbot.tools.registry import Toolbox

MAX_ORDERS = 500  # searched for goods
MAX_PRODUCTS = 100  # compared with a name


@dataclass
class DatabaseView:
    context: Context
    tools: Toolbox
    stock: dict[str, dict[str, bool]] = field(default_factory=dict)
    found: dict[str, Sequence[Mention]] = field(default_factory=dict)

    @cached_property
    def today(self) -> date:
        return timezone.localdate()

    @property
    def is_guest(self) -> bool:
        return self.context.customer.is_guest

    @cached_property
    def orders(self) -> list[OrderBrief]:
        return [self.brief(order) for order in self.context.recent_orders]

    @cached_property
    def older_orders(self) -> list[OrderBrief]:
        if len(self.orders) < RECENT_ORDERS:
            return []
        return [self.brief(order) for order in with_details(self.context.access.orders())[RECENT_ORDERS:MAX_ORDERS]]

    def order(self, code: str) -> OrderBrief | None:
        recent = next((order for order in self.orders if order.code == code), None)
        return recent or next(map(self.brief, self.context.find_orders(code) if code else ()), None)

    def brief(self, order: Order) -> OrderBrief:
        is_owner = self.context.owns(order)
        lines = [LineBrief(line.product, line.variant, line.quantity) for line in order.lines.all()]
        moments = filter(None, (order.placed_at, order.delivered_at))
        return OrderBrief(
            order.code,
            order.status,
            ages=tuple((self.today - timezone.localdate(moment)).days for moment in moments),
            is_open=order.is_open,
            is_held_up=order.is_overdue or order.status == Status.FAILED_DELIVERY,
            has_one_line=len(lines) == 1,
            payment=order.payment,
            phone=order.phone if self.is_guest else order.delivery_phone,
            lines=tuple(lines) if is_owner else (),
            address=order.address if is_owner else "",
            recipient=order.delivery_name if is_owner else "",
        )

    @cached_property
    def requests(self) -> list[RequestBrief]:
        return [
            RequestBrief(
                each.pk,
                each.kind,
                each.order.code if each.order else None,
                each.tool,
                each.state == "open",
                tuple(product for product, _variant in goods_in(each.args)),
            )
            for each in self.context.desk.requests
        ]

    @cached_property
    def policies(self) -> list[PolicyText]:
        written = [
            PolicyText(each.topic, (each.answer("vi"), each.answer("en")), tuple(each.questions.splitlines()))
            for each in self.context.policies
        ]
        with translation.override("vi"):
            vietnamese = self.details()
        with translation.override("en"):
            english = self.details()
        return written + [PolicyText(topic, (vietnamese[topic], english[topic]), subject=topic) for topic in english]

    def details(self) -> dict[str, str]:
        """The shop's saved details answer questions too."""
        shop = self.context.shop
        answers = {
            "hours": shop.hours and _("We are open %(hours)s.") % {"hours": shop.hours},
            "hotline": shop.hotline and _("Our hotline is %(hotline)s.") % {"hotline": shop.hotline},
            "bank": shop.bank
            and _("You can transfer to %(bank)s. Please quote your order code.") % {"bank": shop.bank},
            "returns": shop.return_days
            and _("You can return or exchange within %(days)s days of delivery.") % {"days": shop.return_days},
        }
        return {topic: answer for topic, answer in answers.items() if answer}

    def mentions(self, text: str) -> Sequence[Mention]:
        if text not in self.found:
            has_digit = any(map(str.isdigit, text))
            self.found[text] = self.context.codes.find(text, [order.code for order in self.orders]) if has_digit else []
        return self.found[text]

    def fit(self, tool: str, code: str) -> Fit:
        orders = self.context.find_orders(code) if tool in self.tools else []
        return max((self.tools[tool].fit(order, self.context) for order in orders), default=Fit.NONE)

    def variants(self, product: str) -> dict[str, bool]:
        if product not in self.stock:
            self.stock[product] = {each.name: each.has(1) for each in Variant.objects.filter(product__name=product)}
        return self.stock[product]

    def products(self, name: str) -> list[str]:
        """All of a small catalogue. Of a large one, those that have the most of the name's words."""
        names = Product.objects.values_list("name", flat=True)
        if len(few := list(names[: MAX_PRODUCTS + 1])) <= MAX_PRODUCTS:
            return few
        tests = [Q(name__icontains=word) | Q(name__contains=word.title()) for word in words(name)[:8]]
        with_all, with_any = (names.filter(Q(*tests, _connector=connector)) for connector in (Q.AND, Q.OR))
        return list(with_all[:MAX_PRODUCTS] or with_any[:MAX_PRODUCTS] or few[:1])
