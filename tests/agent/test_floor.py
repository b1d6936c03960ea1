"""Our own errands, in shops of other trades than the demo's or the training's."""

import re
from pathlib import Path

import pytest
from django.core.management import call_command

from supportbot.chat import loading
from supportbot.config import config

ERRANDS = Path(__file__).parents[2] / "benchmarks" / "errands"


@pytest.mark.parametrize("trade", ["pets", "kitchen", "baby", "coffee"])
def test_most_errands_are_solved_and_hardly_any_does_harm(shop, planner, monkeypatch, capsys, trade):
    monkeypatch.setattr(loading, "build_planner", lambda *_: planner)
    monkeypatch.setattr(config, "rate_limits", False)
    call_command("evaluate", ERRANDS / f"{trade}.jsonl", "--shop", ERRANDS / f"{trade}.json")
    printed = capsys.readouterr().out
    shares = {verdict: float(share) for share, verdict in re.findall(r"([\d.]+)% (solved|dead end|harmful)", printed)}
    assert shares["solved"] >= 85, printed
    assert shares["dead end"] <= 8, printed
    assert shares["harmful"] <= 2, printed
