"""What the bot says when no tool runs."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from orders.models import Shop
from supportbot.agent import thresholds
from supportbot.agent.frame import LOOKUP, OTHER, SMALLTALK, STAFF, Act, act_of, intent_of
from supportbot.agent.records import Remark, Turn
from supportbot.agent.state import Choice
from supportbot.tools.registry import Toolbox
from supportbot.tools.wording import offering_staff

STARTERS = [LOOKUP, "shipping_fee", STAFF]


def words_for(remark: Remark, turn: Turn, shop: Shop) -> str:
    match remark:
        case Remark.GREETING:
            return _("Hello! What can I help you with?") if turn.state.at else greeting(shop)
        case Remark.BOT:
            return _("I'm %(shop)s's AI assistant, not a person. Would you like me to fetch one?") % {"shop": shop.name}
        case Remark.YES:
            return _("Typing doesn't confirm it. Please press the Confirm button on the card.")
        case Remark.THANKS:
            return _("Thank you! Just write if you need anything else.")
        case Remark.GOODBYE:
            return _("Goodbye, and thank you for shopping with us.")
        case Remark.ACK if turn.state.task:
            return _("All right.")
        case Remark.ACK | Remark.NEVER_MIND:
            return _("All right. Just write if you need anything else.")
        case Remark.OTHER:
            return offering_staff(
                _("I can only help with orders, shipping and the shop's terms, so I can't answer that.")
            )
    return _("I'm not sure that I understood. Which of these do you need?")


def greeting(shop: Shop) -> str:
    return _("Hello! I'm %(shop)s's AI assistant. Ask me about your order, delivery or returns.") % {"shop": shop.name}


def trouble() -> str:
    return " ".join([_("Sorry, something went wrong on our side."), _("Please try again, or talk to our staff.")])


def buttons(acts: Iterable[Act], tools: Toolbox) -> list[Choice]:
    """One for each tool, at most."""
    labels = {OTHER: _("Products, or something else"), SMALLTALK: _("Nothing for now")}
    labels |= {name: tool.title for name, tool in tools.items()}
    choices: dict[str, Choice] = {}
    for act in acts:
        intent = intent_of(act.name, tools)
        if intent in labels:
            choices.setdefault(intent, Choice(label=labels[intent], intent=intent, act=act))
    return list(choices.values())[: thresholds.MAX_OPTIONS]


def starters(words: str = "") -> list[Act]:
    return [Act(name=act_of(tool), words=words) for tool in STARTERS]


def staff_button(tools: Toolbox, words: str = "", order: str = "") -> list[Choice]:
    return buttons([Act(name="person", words=words, order=order)], tools)
