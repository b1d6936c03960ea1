from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from orders.demo import DEMO
from supportbot.ops import setup


class Command(BaseCommand):
    help = "Load the demo shop. It refuses any database that holds something else."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--reset", action="store_true", help="drop its chats and put its orders back")
        parser.add_argument("--shop", type=Path, metavar="FILE", help="load this, shaped like orders/demo_shop.json")

    def handle(self, reset: bool, shop: Path | None, **options: Any) -> None:
        setup.migrate()
        setup.load_demo(reset=reset or bool(shop), shop=setup.read_shop(shop) if shop else DEMO)
        self.stdout.write("The demo shop is ready.")
