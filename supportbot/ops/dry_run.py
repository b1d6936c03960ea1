"""Answer messages in this process, without storing, logging or changing anything."""

from django.core.management import CommandError, CommandParser

from orders.demo import DEMO
from orders.models import Customer, Shop
from supportbot.chat import loading
from supportbot.chat.answering import Response, Situation, new_turn, respond
from supportbot.chat.runner import TurnRunner
from supportbot.chat.staff_requests import ConversationDesk
from supportbot.config import config
from supportbot.ops import setup
from supportbot.planners.errors import ModelUnavailable
from supportbot.planners.model.protocol import ChatModel
from supportbot.tools.context import Context
from supportbot.tools.registry import Toolbox, needs_local_model


def add_dry_run_arguments(parser: CommandParser) -> None:
    parser.add_argument("--planner", choices=["auto", "fast", "model"], help="instead of SUPPORTBOT_PLANNER")
    parser.add_argument("--user", help="the account that is asking; by default a guest, or the demo's first customer")
    parser.add_argument("--demo", action="store_true", help="in the demo shop")


class DryRun:
    def __init__(self, tools: Toolbox, planner: str, username: str | None) -> None:
        setup.migrate()
        if config.demo:
            setup.load_demo(reset=False)
        self.tools, self.customer = tools, customer_named(username)
        try:
            self.planner = loading.build_planner(planner, tools, None)
            self.planner.model = self.model(planner)
        except ModelUnavailable as error:
            raise CommandError(error) from None
        loading.learn_lessons(self.planner)

    def model(self, planner: str) -> ChatModel | None:
        return loading.remote_model() or (
            loading.load_local_model(self.tools) if needs_local_model(planner, self.tools) else None
        )

    def ask(self, text: str) -> Response:
        runner = TurnRunner(self.tools, Context(self.customer, ConversationDesk()))
        return respond(self.planner, new_turn(self.planner, text, Situation(config.language), runner), runner)


def customer_named(username: str | None) -> Customer:
    username = username or (DEMO["customers"][0]["username"] if Shop.current().is_demo else None)
    if username is None:
        return Customer(pk=0)  # a guest who is never saved
    if customer := Customer.objects.filter(user__username=username).first():
        return customer
    raise CommandError(f"No customer has the account {username}.")
