import time
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import transaction
from tqdm import tqdm

from orders import demo
from orders.models import Shop
from supportbot.config import config
from supportbot.ops import setup
from supportbot.ops.dry_run import DryRun, add_dry_run_arguments
from supportbot.ops.errands import Errand, ErrandScore
from supportbot.ops.scoring import Case, Score, read_cases
from supportbot.tools.registry import shop_tools


class Command(BaseCommand):
    help = "Score a planner on files of messages or errands. Nothing is stored or changed."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="JSON lines: see docs/evaluating.md")
        parser.add_argument("--shop", type=Path, metavar="FILE", help="play the errands in this shop, not the demo's")
        add_dry_run_arguments(parser)

    def handle(self, files: list[Path], shop: Path | None, **options: Any) -> None:
        cases = {path: read_cases(path, {*shop_tools(), "smalltalk", "other", "unsure"}) for path in files}
        dry_run = DryRun(shop_tools(), options["planner"] or config.planner, options["user"])
        for path in files:
            messages = [case for case in cases[path] if isinstance(case, Case)]
            errands = [case for case in cases[path] if isinstance(case, Errand)]
            scores = [messages and self.ask(messages, dry_run), errands and self.play(errands, dry_run, shop)]
            for score in scores:
                if isinstance(score, Score | ErrandScore):
                    self.stdout.write("\n".join([str(path), *score.misses, "", str(score), "", ""]))

    def ask(self, cases: list[Case], dry_run: DryRun) -> Score:
        score = Score()
        for case in tqdm(cases, unit=" cases", leave=False, mininterval=1):
            started = time.perf_counter()
            response = dry_run.ask(case.text)
            score.add(case, response, time.perf_counter() - started)
        return score

    @transaction.atomic
    def play(self, errands: list[Errand], dry_run: DryRun, shop: Path | None) -> ErrandScore:
        if not Shop.current().is_demo:  # the transaction would hold up a real shop's customers
            raise CommandError("Errands are played in the demo's database: add --demo, and --shop for other data.")
        setup.load_demo(reset=True, shop=setup.read_shop(shop) if shop else demo.DEMO)
        config.rate_limits, score = False, ErrandScore()
        for errand in tqdm(errands, unit=" errands", leave=False, mininterval=1):
            score.play(errand, dry_run.planner)
        transaction.set_rollback(True)
        return score
