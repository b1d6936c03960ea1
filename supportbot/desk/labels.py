"""What staff call each thing that a message can mean."""

from django.utils.translation import gettext as _

from supportbot.chat.models import StaffRequest
from supportbot.tools.registry import shop_tools
from supportbot.tools.wording import request_kind

POLICY_TOOL = "search_policies"
UNSURE, NO_POLICY = "unsure", "no_policy"


def meanings() -> dict[str, str]:
    """Those that can be taught."""
    tools = {name: tool.title for name, tool in shop_tools().items()}
    return tools | {"smalltalk": _("Small talk"), "other": _("Not the bot's job")}


def title(request: StaffRequest) -> str:
    return label(request.tool) if request.kind == "change" else request_kind(request.kind)


def label(intent: str) -> str:
    return (meanings() | {UNSURE: _("Not understood"), NO_POLICY: _("No policy answers it")}).get(intent, intent)
