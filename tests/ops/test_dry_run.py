"""`evaluate` and `ask` answer messages without storing or changing anything."""

import json

import pytest
from django.core.management import CommandError, call_command

from orders.models import Order
from supportbot.chat import loading
from supportbot.chat.models import Card, StaffRequest, ToolCall


@pytest.fixture
def run(shop, planner, monkeypatch, capsys):
    monkeypatch.setattr(loading, "build_planner", lambda *_: planner)

    def run(*arguments):
        call_command(*arguments)
        return capsys.readouterr().out

    return run


def test_evaluate_scores_each_tool_lists_misses_and_changes_nothing(run, tmp_path):
    cases = [
        {"text": "cancel order DH1002", "intent": ["cancel_order"]},
        {"text": "let me talk to a person", "intent": "contact_staff"},
        {"text": "please don't cancel it", "never": "cancel_order"},
        {"text": "good morning", "intent": ["shipping_fee"]},
    ]
    path = tmp_path / "cases.jsonl"
    path.write_text("\r\n\r\n".join(map(json.dumps, cases)), "utf-8-sig")
    rows = [" ".join(row.split()) for row in run("evaluate", path).splitlines()]
    assert "wrong: 'good morning' → smalltalk (wanted shipping_fee)" in rows
    assert "cancel_order 1 100.0% 0.0% 0.0%" in rows
    assert "all 4 75.0% 0.0% 25.0%" in rows
    assert Order.objects.get(code="DH1002").status == "confirmed"
    assert not any(model.objects.exists() for model in (Card, StaffRequest, ToolCall))


@pytest.mark.parametrize("line", ["not json", '{"text": "hi"}', '{"text": "hi", "intent": ["refund"]}'])
def test_a_bad_case_is_named_by_its_line(run, tmp_path, line):
    path = tmp_path / "cases.jsonl"
    path.write_text('{"text": "hi", "intent": ["smalltalk"]}\n' + line)
    with pytest.raises(CommandError, match="line 2: "):
        run("evaluate", path)


def test_ask_prints_each_round_for_the_customer_named(run):
    printed = run("ask", "where is DH2001?", "--user", "binh")
    assert 'Round 1 (fast)\n  tradonhang({"madon": "DH2001"}) → ok' in printed
    assert "Balo du lịch" in printed
