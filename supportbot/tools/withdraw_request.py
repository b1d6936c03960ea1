from typing import Annotated, Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from supportbot.agent.tool import Arguments, Json, Outcome, Refusal, Source
from supportbot.tools import wording
from supportbot.tools.base import Change
from supportbot.tools.context import Context, Request


class WithdrawalArguments(Arguments):
    madon: Annotated[str | None, Source.ORDER, Field(description="Order code")] = None
    kind: Annotated[str, Source.SHOP, Field(description="Such as return, exchange or change")]


class WithdrawRequest(Change[WithdrawalArguments]):
    """Take back a return, exchange or other request that staff have not settled yet."""

    name = "withdraw_request"
    arguments = WithdrawalArguments
    label = gettext_lazy("Withdraw a request")
    questions = {"madon": gettext_lazy("Which order's request would you like to withdraw?")}

    def request(self, args: WithdrawalArguments, context: Context) -> Request:
        for request in context.desk.requests:
            if (request.state, request.kind, request.order and request.order.code) == ("open", args.kind, args.madon):
                return request
        raise Refusal("no_request", Outcome.NOT_FOUND)

    def run(self, args: WithdrawalArguments, context: Context) -> Json:
        return {"code": args.madon, "kind": args.kind, "summary": self.request(args, context).summary}

    def apply(self, args: WithdrawalArguments, context: Context) -> Json:
        if not context.desk.withdraw(self.request(args, context)):
            raise Refusal("no_request", Outcome.NOT_FOUND)
        return {"code": args.madon, "kind": args.kind}

    def details(self, preview: Json) -> list[tuple[str, Any]]:
        rows = [
            (_("Request"), wording.request_kind(preview["kind"])),
            (_("Order"), preview["code"] if str(preview["code"]) not in preview["summary"] else ""),
            (_("Details"), preview["summary"].replace("\n", " · ")),
        ]
        return [(label, value) for label, value in rows if value]

    def reply(self, result: Json) -> str:
        kept = _("Order %(code)s stays as it is.") % result if result["code"] else ""
        return " ".join([_("I've withdrawn your request."), kept]).strip()

    def excuse(self, refusal: Json) -> str:
        return wording.offering_staff(_("That request is no longer open, so I can't withdraw it."))
