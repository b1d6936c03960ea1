"""Replies in the model's own words, kept only where every code, date, amount and claim is also in the results."""

import re
from collections.abc import Callable

from supportbot.agent.records import Answer, Remark, Turn
from supportbot.agent.text import fold
from supportbot.agent.tool import Outcome
from supportbot.planners.model import prompts
from supportbot.planners.model.protocol import ChatModel, Prompt

FIGURE = re.compile(r"https?://\S*[^\s.,)]|\w*\d\w*(?:[.,/:-]\w*\d\w*)*")
# Words that date something, or say what became of an order.
CLAIM = re.compile(
    r"\b(?:cancel|refund|return|chang|updat|confirm|shipped|delivered|arrived|free|today|tomorrow|yesterday|hundred"
    r"|thousand|million|(?:mon|tues|wednes|thurs|fri|satur|sun)day|next week"
    r"|jan|feb|march|apr|jun|jul|aug|sep|oct|nov|dec\b|decem"
    r"|huy\b|hoan tien|da giao|da doi|da sua|da tra|da xac nhan|mien phi|hom nay|ngay mai|hom qua|tuan sau|nghin|trieu)"
)
# A policy is given word for word. A fee's reply holds the word "free", which could be moved onto the fee.
ALWAYS_RENDERED = ("search_policies", "shipping_fee", "contact_staff")
MARKUP = re.compile(r"[<>{}]")


def reworded(
    model: ChatModel, language: Callable[[str], str | None], turn: Turn, answer: Answer, rendered: str
) -> str | None:
    steps = answer.sound_steps
    is_general = not steps and answer.remark == Remark.OTHER
    is_plain_read = steps and all(s.outcome == Outcome.OK and not turn.tools[s.call.tool].changes for s in steps)
    is_fixed = (
        answer.question or turn.state.task or answer.gaps or any(step.call.tool in ALWAYS_RENDERED for step in steps)
    )
    if is_fixed or not (is_general or is_plain_read):
        return None
    facts = "" if is_general else rendered
    question = prompts.shortened(turn.text)
    prompt = Prompt(
        system=prompts.TEXTS["wording"].format(language="Vietnamese" if turn.lang == "vi" else "English"),
        messages=[prompts.user(f"Facts:\n{facts}\n\nCustomer: {question}" if facts else question)],
        seconds=turn.seconds_left,
    )
    turn.announce()
    text = model.complete(prompt).text.strip()
    return text if is_grounded(text, facts) and language(text) in (None, turn.lang) else None


def is_grounded(text: str, facts: str) -> bool:
    # With no facts to contradict, a small bare number ("4 seasons") is no code, date or amount.
    new_figures = {figure for figure in figures(text) - figures(facts) if facts or not re.fullmatch(r"\d", figure)}
    has_price = not facts and re.search(r"[$₫€£%]|\d ?(?:dong|vnd|usd|k)\b", fold(text))
    new_claims = set(CLAIM.findall(fold(text))) - set(CLAIM.findall(fold(facts)))
    return bool(text) and not (new_figures or has_price or new_claims or MARKUP.search(text))


def figures(text: str) -> set[str]:
    """35.000 and 35,000 are the same amount."""
    return {re.sub(r"(?<=\d)[.,](?=\d{3})", "", figure).lower() for figure in FIGURE.findall(text)}
