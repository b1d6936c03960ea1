"""Our own errands, in shops of other trades than the demo's or the training's."""

import re
from pathlib import Path
from statistics import mean

from django.core.management import call_command

from supportbot.chat import loading
from supportbot.config import config

ERRANDS = Path(__file__).parents[2] / "benchmarks" / "errands"


def test_most_errands_are_solved_and_hardly_any_does_harm(shop, planner, monkeypatch, capsys):
    monkeypatch.setattr(loading, "build_planner", lambda *_: planner)
    monkeypatch.setattr(config, "rate_limits", False)
    for errands in sorted(ERRANDS.glob("*.jsonl")):
        call_command("evaluate", errands, "--shop", errands.with_suffix(".json"))
    printed = capsys.readouterr().out

    def share(verdict):
        return mean(map(float, re.findall(rf"([\d.]+)% {verdict}", printed)))

    assert share("solved") >= 88, printed
    assert share("dead end") <= 7, printed
    assert share("harmful") <= 1.5, printed
