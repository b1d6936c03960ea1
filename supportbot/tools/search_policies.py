from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from supportbot.agent.tool import Arguments, Json, Outcome, Refusal, Source
from supportbot.tools.base import Tool
from supportbot.tools.context import Context
from supportbot.tools.wording import offering_staff


class PolicyArguments(Arguments):
    question: Annotated[str, Source.MESSAGE, Field(min_length=1, description="The customer's question")]


class SearchPolicies(Tool[PolicyArguments]):
    """Answer a question on the shop's terms: payment, delivery areas and times, return rules, warranty, location."""

    name = "search_policies"
    arguments = PolicyArguments
    label = gettext_lazy("Ask about the shop's terms")

    def run(self, args: PolicyArguments, context: Context) -> Json:
        if (found := context.find_answer(args.question)) is None:
            raise Refusal("no_policy", Outcome.NOT_FOUND)
        return {"topic": found[0], "answer": found[1]}

    def reply(self, result: Json) -> str:
        return result["answer"]

    def excuse(self, refusal: Json) -> str:
        return offering_staff(_("I don't know the shop's answer to that."))
