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
    request: Annotated[int | None, Source.SHOP] = None


class WithdrawRequest(Change[WithdrawalArguments]):
    """Take back a return, exchange or other request that staff have not settled yet."""

    name = "withdraw_request"
    arguments = WithdrawalArguments
    label = gettext_lazy("Withdraw a request")
    questions = {"madon": gettext_lazy("Which order's request would you like to withdraw?")}

    def request(self, args: WithdrawalArguments, context: Context) -> Request:
        for request in context.desk.requests:
            if (request.state, request.pk) == ("open", args.request):
                return request
        raise Refusal("no_request", Outcome.NOT_FOUND)

    def run(self, args: WithdrawalArguments, context: Context) -> Json:
        request = self.request(args, context)
        return {"code": request.order and request.order.code, "kind": request.kind, "summary": request.summary}

    def apply(self, args: WithdrawalArguments, context: Context) -> Json:
        if not context.desk.withdraw(request := self.request(args, context)):
            raise Refusal("no_request", Outcome.NOT_FOUND)
        return {"code": request.order and request.order.code, "kind": request.kind}

    def details(self, preview: Json) -> list[tuple[str, Any]]:
        rows = [
            (_("Request"), wording.request_kind(preview["kind"])),
            (_("Order"), preview["code"] if str(preview["code"]) not in preview["summary"] else ""),
            (_("Details"), preview["summary"].replace("\n", " · ")),
        ]
        return [(label, value) for label, value in rows if value]

    def reply(self, result: Json) -> str:
        about = {"kind": wording.request_kind(result["kind"]).lower(), "code": result["code"]}
        if result["code"]:
            return _("I've withdrawn your request (%(kind)s) for order %(code)s.") % about
        return _("I've withdrawn your request.")

    def excuse(self, refusal: Json) -> str:
        return wording.offering_staff(_("That request is no longer open, so I can't withdraw it."))
