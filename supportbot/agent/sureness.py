"""Whether an act is likely enough to be carried out, given the others of its turn."""

from collections.abc import Sequence

from supportbot.agent import thresholds
from supportbot.agent.frame import LOOKUP, ON_GOODS, REQUEST_KINDS, Act, Role, tool_of
from supportbot.agent.merging import ITEM_VALUES
from supportbot.agent.records import Turn

DETAILS = {"address": (Role.ADDRESS,), "recipient": (Role.NAME, Role.PHONE), "fault": (Role.REASON,)}


def is_sure(act: Act, acts: Sequence[Act], turn: Turn) -> bool:
    is_change, is_request = turn.is_change(act.name), act.name in REQUEST_KINDS
    rivals = [other for other in acts if tool_of(other.name) in turn.tools and tool_of(other.name) != LOOKUP]
    if act.name == "paid" and any(turn.is_change(other.name) for other in rivals):  # "it's paid for, but cancel it"
        return act.chance >= thresholds.BEYOND_DOUBT
    is_beside_lookup = any(other.chance > act.chance for other in acts if tool_of(other.name) == LOOKUP)
    if is_beside_lookup and REQUEST_KINDS.get(act.name) in ("person", "complaint", "payment"):
        return act.chance >= thresholds.SURE_BESIDE
    # A second request of one kind is likely enough, except a cancellation: that is how an exception is misread.
    rivals = [other for other in rivals if other.name != "paid" and (act.name == "cancel" or not is_twin(act, other))]
    if (is_change or is_request) and any(other.chance > act.chance for other in rivals):
        return act.chance >= thresholds.SURE_BESIDE
    has_details = (
        act.has(Role.GOODS)
        and (act.has(*ITEM_VALUES) or any(other.name == "keep" and other.has(Role.GOODS) for other in acts))
        and act.name in ON_GOODS
    )
    if has_details or act.has(*DETAILS.get(act.name, ())):
        return act.chance >= thresholds.SURE_OF_DETAILS
    if act.name in DETAILS:
        return act.chance >= thresholds.SURE_OF_REQUEST  # without them it only leads to a question
    needed = thresholds.SURE_OF_CHANGE if is_change else thresholds.SURE_OF_REQUEST if is_request else thresholds.SURE
    return act.chance >= needed


def is_twin(act: Act, other: Act) -> bool:
    return REQUEST_KINDS.get(act.name, act.name) == REQUEST_KINDS.get(other.name, other.name)
