"""The two kinds of tool: one that reads, and one that changes something once its button is pressed."""

from functools import cached_property
from typing import Any, ClassVar, Generic, TypeVar

from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from orders.models import Order
from supportbot.agent.tool import Arguments, Fit, Json, Spec, describe
from supportbot.tools.context import Context
from supportbot.tools.wording import plainly

A = TypeVar("A", bound=Arguments)


class Tool(Generic[A]):
    """A subclass's docstring tells planners what it is for."""

    name: str
    arguments: type[A] = Arguments  # type: ignore[assignment]
    label: StrOrPromise = ""  # on its button
    questions: ClassVar[dict[str, StrOrPromise]] = {}  # how to ask for each argument
    is_final = True  # False where a model should see the result, because another call may need it

    @cached_property
    def spec(self) -> Spec:
        description = " ".join((self.__doc__ or "").split())
        return Spec(self.name, description, describe(self.arguments), isinstance(self, Change), self.is_final)

    @property
    def title(self) -> str:
        return str(self.label) or self.name.replace("_", " ").capitalize()

    @property
    def shows_everything(self) -> bool:
        """The default reply does, so its result is trimmed. A card must be whole, and a tool's own reply may choose."""
        return type(self).reply is Tool.reply

    def screen(self, args: Json, context: Context) -> None:
        """Raise `Refusal` where the call is hopeless. The arguments are not validated yet, and some may be missing."""

    def run(self, args: A, context: Context) -> Json:
        raise NotImplementedError

    def fit(self, order: Order, context: Context) -> Fit:
        return Fit.GOOD

    def reply(self, result: Json) -> str:
        return plainly(result)

    def order_cards(self, result: Json) -> list[Json]:
        """What the page shows, beside `brief`, in place of `reply`."""
        return []

    def brief(self, result: Json) -> str:
        return ""

    def again(self, result: Json) -> str:
        """For a customer who has just been given this very result."""
        return _("I have nothing to add to my last answer on that.")

    def excuse(self, refusal: Json) -> str:
        """Word a `Refusal`."""
        return str(refusal["reason"])

    def instead(self, refusal: Json) -> str | None:
        """The tool that could help with the same order, now that this one has refused."""
        return None

    def ask(self, argument: str) -> str:
        if argument in self.questions:
            return str(self.questions[argument])
        schema: Json = next((each.schema for each in self.spec.arguments if each.name == argument), {})
        wanted = schema.get("description", argument.replace("_", " ")).rstrip(".")
        options = f" ({', '.join(map(str, schema['enum']))})" if "enum" in schema else ""
        return _("I need one more detail: %(detail)s.") % {"detail": wanted + options}


class Change(Tool[A]):
    """`run` only checks and describes the change. `apply` makes it, and nothing but the button calls `apply`."""

    def run(self, args: A, context: Context) -> Json:
        return args.model_dump(mode="json", exclude_none=True)

    def apply(self, args: A, context: Context) -> Json:
        """Runs in the transaction that closes the card and logs the call."""
        raise NotImplementedError

    def details(self, preview: Json) -> list[tuple[str, Any]]:
        """The rows of the card: exactly what will change."""
        return [(name.replace("_", " ").capitalize(), plainly(value)) for name, value in preview.items()]

    def reply(self, result: Json) -> str:
        return " ".join([_("Done."), plainly(result)]).strip()
