"""The bot's replies. Every fact in one is rendered from a tool's result."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from django.utils import timezone, translation
from django.utils.translation import gettext as _

from orders.models import Shop
from supportbot.agent.frame import LOOKUP, POINTERS, STAFF, Act, Role, act_of, is_own, tool_of
from supportbot.agent.records import UNPROVEN, Answer, Gap, Question, Remark, Step, Turn, digest
from supportbot.agent.remembering import in_hand
from supportbot.agent.state import Choice
from supportbot.agent.tool import Json, Outcome
from supportbot.chat import small_talk
from supportbot.chat.models import Card
from supportbot.resolving.items import with_variant
from supportbot.tools.base import Change, Tool
from supportbot.tools.registry import Toolbox
from supportbot.tools.wording import offering_staff

# Something went wrong for the customer.
WRONGED = ("late", "missing", "short", "overcharged", "refund", "angry", "hurt", "fault")
MAX_QUOTED = 60  # characters of the customer's own words


@dataclass
class Reply:
    text: str = ""
    steps: list[Step] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)
    orders: list[Json] = field(default_factory=list)  # for the page's order cards
    brief: str | None = None  # `text` without what those cards and the confirm card show
    asks: str = ""
    offer: Act | None = None  # what "yes" would accept
    said_once: set[str] = field(default_factory=set)

    def say(self, text: str, brief: str | None = None) -> None:
        if text and text not in self.text:
            self.text, self.brief = (
                paragraphs(self.text, text),
                paragraphs(self.brief or "", text if brief is None else brief),
            )

    def withhold(self, offer: str) -> None:
        self.text, self.brief = self.text.replace(offer, ""), (self.brief or "").replace(offer, "")
        if self.offer and self.offer.name == "person":
            self.offering([])

    def offering(self, choices: list[Choice]) -> None:
        self.choices, self.offer = choices, choices[0].act if choices else None

    @property
    def extra(self) -> Json:
        unproven = [step for step in self.steps if step.result.get("reason") == UNPROVEN]
        return {
            "calls": [{"tool": s.call.tool, "args": s.call.args, "outcome": s.outcome} for s in self.steps],
            "choices": [{"label": choice.label, "intent": choice.intent} for choice in self.choices],
            "orders": self.orders,
            "asks": self.asks or None,
            "brief": self.brief,
            "form": {"code": unproven[0].result.get("code", "")} if unproven else None,
        }


@contextmanager
def as_seen_by(lang: str, shop: Shop) -> Iterator[None]:
    with translation.override(lang), timezone.override(shop.time_zone):
        yield


def compose(answer: Answer, turn: Turn, tools: Toolbox, shop: Shop) -> Reply:
    reply, steps = Reply(steps=answer.steps), shown_steps(answer, turn)
    task, reply.asks = in_hand(answer, turn)
    for name, text in sympathy(answer).items():
        if name not in turn.state.has_said:
            reply.say(text)
            reply.said_once.add(name)
    if answer.is_retracted and not answer.standing:
        reply.say(_("All right, I won't make that change."))
    for gap in answer.gaps:
        reply.say(not_found(gap))
    news = [
        step
        for step in steps
        if step.digest not in turn.state.told or step.outcome != Outcome.OK or step.call.tool == STAFF
    ]
    for step in news:
        tell(step, reply, turn, tools)
    if steps and not news:
        reply.say(offering_staff(" ".join(tools[step.call.tool].again(step.result) for step in steps)))
        reply.offering(small_talk.staff_button(tools, turn.text, turn.state.focus))

    if news and not (answer.question or answer.card or reply.choices or reply.asks or STAFF in answer.tools):
        offer_to_chase(news, reply, turn, tools)

    if answer.question:
        ask(answer.question, reply, turn, tools)
    elif not (steps or answer.is_retracted or answer.standing):
        remark(answer, reply, turn, tools, shop)
    elif answer.options and (reply.choices or answer.card):
        words = {"words": answer.options[0].words[:MAX_QUOTED]}
        reply.say(_("I wasn't sure about “%(words)s”, so I left that. Please tell me again after this.") % words)
    elif answer.options:
        reply.say(_("Did you also want “%(tool)s”?") % {"tool": tools[tool_of(answer.options[0].name)].title})
        reply.offering(small_talk.buttons(answer.options, tools))
    if any(step.call.tool == STAFF for step in news):
        reply.withhold(offering_staff(""))  # they have been called already
    remind(answer, task, reply, turn, tools)
    is_courtesy = answer.remark in (Remark.ACK, Remark.THANKS, Remark.GREETING)
    if digest(reply.text) == turn.state.said and not is_courtesy:
        opening = _("Noted.") if STAFF in answer.tools else _("As I said:")
        reply.text, reply.brief = f"{opening} {reply.text}", f"{opening} {reply.brief}"
    return reply


def sympathy(answer: Answer) -> dict[str, str]:
    acts = {act.name for act in (*(step.act for step in answer.steps), answer.question and answer.question.act) if act}
    texts = {
        "sorry": (held_up(answer.steps) or acts & {*WRONGED}) and _("I'm sorry about this."),
        "stop using": "hurt" in acts
        and _("Please stop using it right away, and see a doctor if you are hurt or unwell."),
    }
    return {name: text for name, text in texts.items() if isinstance(text, str)}


def held_up(steps: list[Step]) -> list[Json]:
    orders = (order for step in steps if step.call.tool == LOOKUP for order in step.orders)
    return [order for order in orders if order.get("is_overdue") or order["status"] == "failed_delivery"]


def offer_to_chase(steps: list[Step], reply: Reply, turn: Turn, tools: Toolbox) -> None:
    for order in held_up(steps)[:1] if STAFF in tools else []:
        if not any(each["kind"] == "delivery" and each["state"] == "open" for each in order.get("requests", [])):
            reply.say(_("Shall I ask our staff to take up order %(code)s with the carrier?") % order)
            reply.offering(small_talk.buttons([Act(name="hurry", words=turn.text, order=order["code"])], tools))


def not_found(gap: Gap) -> str:
    if not gap.words:
        return _("I have no request of yours on record here.")
    return _("I can't find “%(words)s” in your orders.") % {"words": gap.words[:MAX_QUOTED]}


def tell(step: Step, reply: Reply, turn: Turn, tools: Toolbox) -> None:
    tool, act = tools[step.call.tool], step.act or Act(name=act_of(step.call.tool))
    text = words_for(step, tool)
    if step.outcome == Outcome.NEEDS_CONFIRMATION:
        reply.say(text, press_to_confirm(step))
    elif step.outcome == Outcome.OK:
        cards = tool.order_cards(step.result)
        reply.orders += cards
        reply.say(text, tool.brief(step.result) if cards else None)
        if (
            not reply.offer
            and step.call.tool == LOOKUP
            and act.name == "progress"
            and not any("requests" in order for order in step.orders)
        ):
            reply.offering(small_talk.staff_button(tools, act.words, step.orders[0]["code"]) if step.orders else [])
    elif step.result.get("reason") == UNPROVEN:
        is_wrong = step.result.get("code") and act.has(Role.PHONE)
        reply.say(_("No order has this code with this phone or email. Please check both.") if is_wrong else text)
    elif (other := tool.instead(step.result)) in tools:
        reply.say(" ".join([text, _("Would you like this instead: %(tool)s?") % {"tool": tools[other].title.lower()}]))
        alternative = act.but(
            name=act_of(other), spans=[span for span in act.spans if span.role in (*POINTERS, Role.REASON)]
        )
        reply.offering(small_talk.buttons([alternative, Act(name="person", words=act.words, order=act.order)], tools))
    elif step.asks:
        reply.say(text)
        variants = [(name, with_variant(act, name)) for name in step.result.get("others", []) if step.asks == "variant"]
        reply.choices = [Choice(label=name, intent=tool.name, act=each) for name, each in variants]
        reply.choices = reply.choices or small_talk.staff_button(tools, act.words)
    else:
        reply.say(text)
        reply.offering(small_talk.staff_button(tools, act.words, act.order))


def ask(question: Question, reply: Reply, turn: Turn, tools: Toolbox) -> None:
    wanted = turn.tools[question.tool].order_argument if question.asks == "order" else question.asks
    text = tools[question.tool].ask(wanted or question.asks)
    if question.so_far:
        text = _(
            "So far I have “%(address)s”. Please send the rest: I need the street or hamlet, and the province or city."
        )
        text %= {"address": question.so_far}
    elif question.act.order:
        order = f"{question.act.order} ({question.about})" if question.about else question.act.order
        text = _("For order %(code)s:") % {"code": order} + f" {text}"
    if words := question.unmatched[:MAX_QUOTED]:
        is_for_sale = question.asks in ("variant", "product")
        lack = (
            _("Sorry, I can't find “%(words)s” among what we have.") % {"words": words}
            if is_for_sale
            else not_found(Gap(words))
        )
        if question.asks == "item":
            lack = _("I can't find “%(words)s” in that order.") % {"words": words}
        text = f"{lack} {text}" if question.options or is_for_sale else offering_staff(lack)
    options = [Choice(label=label or _("All of it"), intent=question.tool, act=act) for label, act in question.options]
    reply.say("\n".join([text, *(f"• {choice.label}" for choice in options)]), text)
    reply.choices, reply.offer = options, None
    if question.unmatched:
        staff = small_talk.staff_button(tools, question.act.words)
        reply.choices += staff
        reply.offer = staff[0].act if staff and not options else None


def remark(answer: Answer, reply: Reply, turn: Turn, tools: Toolbox, shop: Shop) -> None:
    kind = answer.remark or Remark.UNSURE
    reply.say(small_talk.words_for(kind, turn, shop))
    if kind in (Remark.OTHER, Remark.BOT):
        reply.offering(small_talk.staff_button(tools, turn.text))
    elif kind == Remark.UNSURE:
        reply.choices = small_talk.buttons([*answer.options, *small_talk.starters(turn.text)], tools)
    elif kind == Remark.GREETING:
        reply.choices = small_talk.buttons(small_talk.starters(), tools)


def remind(answer: Answer, task: Act | None, reply: Reply, turn: Turn, tools: Toolbox) -> None:
    """Of what still waits, after a side question."""
    is_untouched = task is not None and task is turn.state.task and answer.intent != Remark.UNSURE
    if answer.standing or (is_untouched and turn.card and answer.remark != Remark.YES):
        reply.say(_("The card above still waits for you. Nothing changes until you press Confirm."))
    elif is_untouched and task and reply.asks and not reply.offer and turn.is_change(task.name):
        tool = tools[tool_of(task.name)]
        wanted = tool.spec.order_argument if reply.asks == "order" else reply.asks
        if wanted in tool.questions or is_own(task.name):
            reply.say(tool.ask(str(wanted)))
        reply.choices = reply.choices or turn.state.choices
    if answer.queued:
        reply.say(_("Your next request comes up after this one."))


def after_card(step: Step, card: Card, tools: Toolbox) -> Reply:
    what = {"change": " · ".join([card.title, *(str(value) for _label, value in card.details[:1])])}
    if step.result.get("reason") == "declined":
        return Reply(_("All right, nothing has changed."), [step])
    if step.result.get("reason") == "rejected" or card.tool not in tools:
        text = _("Sorry, the shop has not agreed to this request: %(change)s.") % what
    else:
        text = words_for(step, tools[card.tool])
    return Reply(text, [step], small_talk.staff_button(tools, what["change"]) if step.outcome != Outcome.OK else [])


def shown_steps(answer: Answer, turn: Turn) -> list[Step]:
    """Not the planner's mistakes, nor a list of orders that only served to choose one."""
    steps = answer.sound_steps
    last_round = next((round_ for round_ in answer.rounds if steps and steps[-1] in round_.steps), None)

    def only_served(step: Step) -> bool:
        is_list = not turn.tools[step.call.tool].is_final and bool(step.orders)
        return is_list and last_round is not None and step not in last_round.steps

    return [step for step in steps if not only_served(step)]


def words_for(step: Step, tool: Tool[Any]) -> str:
    if step.outcome == Outcome.OK:
        return tool.reply(step.result)
    if step.outcome == Outcome.NEEDS_CONFIRMATION:
        rows = (f"{label}: {value}" for label, value in card_details(tool, step))
        return "\n".join([tool.title, *rows, press_to_confirm(step)])
    if step.outcome == Outcome.ERROR or step.is_planners_mistake:
        return small_talk.trouble()
    return tool.excuse(step.result)


def card_details(tool: Tool[Any], step: Step) -> list[tuple[str, Any]]:
    assert isinstance(tool, Change)
    return tool.details(step.result)


def press_to_confirm(step: Step) -> str:
    if step.result.get("needs_staff"):
        return _("Please check the details and press Confirm, and I'll send it to our staff to approve.")
    return _("Please check the details and press Confirm. Nothing changes until you do.")


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
