import json
import time
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from supportbot.config import config, split_commas
from supportbot.ops.dry_run import DryRun, add_dry_run_arguments
from supportbot.tools import registry


class Command(BaseCommand):
    help = "Ask the bot, and see each round of calls. Nothing is stored or changed."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("questions", nargs="+", metavar="QUESTION", help="each starts a new conversation")
        parser.add_argument("--tools", type=split_commas, help="in place of the shop's, with the model planner")
        add_dry_run_arguments(parser)

    def handle(self, questions: list[str], tools: list[str] | None, **options: Any) -> None:
        if not all(0 < len(question.strip()) <= config.max_message_length for question in questions):
            raise CommandError(f"A question must have 1 to {config.max_message_length} characters.")
        toolbox = registry.load(tools) if tools else registry.shop_tools()
        dry_run = DryRun(toolbox, options["planner"] or ("model" if tools else config.planner), options["user"])
        for question in questions:
            started = time.perf_counter()
            response = dry_run.ask(question)
            self.stdout.write(f"> {question}")
            for number, round_ in enumerate(response.answer.rounds, 1):
                self.stdout.write(f"Round {number} ({round_.plan.model or round_.plan.planner})")
                for step in round_.steps:
                    args, result = (json.dumps(value, ensure_ascii=False) for value in (step.call.args, step.result))
                    self.stdout.write(f"  {step.call.tool}({args}) → {step.outcome} {result}")
                if not round_.steps:
                    self.stdout.write("  no call")
            self.stdout.write(f"{response.reply.text}\n({time.perf_counter() - started:.2f} s)\n\n")
