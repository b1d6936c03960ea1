"""Tools as docs/tools.md tells a shop to write them."""

from typing import Annotated, Literal

from supportbot.agent.tool import Source
from supportbot.tools.context import Context
from supportbot.tools.functions import changes


def loyalty_points(context: Context) -> dict[str, int]:
    """Tell the customer how many loyalty points they have (điểm tích lũy)."""
    return {"points": 10 * len(context.recent_orders)}


@changes
def subscribe(frequency: Literal["weekly", "monthly"], with_offers: bool, context: Context) -> dict[str, str]:
    """Subscribe the customer to the newsletter (đăng ký nhận tin)."""
    return {"subscribed": context.customer.email}


@changes
def engrave(words: Annotated[str, Source.QUOTE]) -> dict[str, str]:
    """Engrave some words on a gift."""
    return {"engraved": words}
