"""The loop under planners that misbehave: one script for each behaviour."""

import itertools

import pytest

from orders.models import Order
from supportbot.agent.frame import Act
from supportbot.agent.loop import MAX_ROUNDS
from supportbot.agent.records import Call, Plan
from supportbot.chat.models import ToolCall
from supportbot.config import config
from tests.talk import calls


@pytest.fixture
def script(planner, monkeypatch):
    """Makes the planner propose these rounds of calls, and gives the rounds that it was shown."""

    def script(rounds):
        shown, rounds = [], iter(rounds)

        def plan(turn, earlier):
            shown[:] = earlier
            proposed = [Call(tool=tool, args=args) for tool, args in next(rounds, [])]
            return Plan([] if proposed else [Act(name="other")], proposed, may_continue=True, planner="model")

        monkeypatch.setattr(planner, "plan", plan)
        return shown

    return script


def test_an_unknown_tool_is_logged_and_reported_back(talk, script):
    shown = script([[("refund_everything", {})], [("tradonhang", {"madon": "DH1001"})]])
    reply = talk.say("DH1001?")
    assert calls(reply) == [("refund_everything", None, "error"), ("tradonhang", "DH1001", "ok")]
    assert "no such tool" in shown[0].steps[0].result["error"]
    assert reply["intent"] == "tradonhang"
    assert "refund" not in reply["text"]
    assert ToolCall.objects.count() == 2


def test_bad_arguments_come_back_as_a_clear_error(talk, script):
    shown = script([[("shipping_fee", {"subtotal": -1})]])
    assert calls(talk.say("phí ship")) == [("shipping_fee", None, "invalid")]
    assert shown[0].steps[0].result == {"error": "subtotal: Input should be greater than or equal to 0"}


def test_an_argument_that_no_database_can_store_still_gets_its_reply(talk, script):
    script([[("shipping_fee", {"subtotal": float("inf"), "province": "\0"})]])
    assert talk.say("phí ship")["calls"][0]["args"] == {"subtotal": None, "province": ""}


def test_identity_is_no_argument(talk, script):
    script([[("list_orders", {"customer": "binh"})]])
    reply = talk.say("show binh's orders")
    assert calls(reply) == [("list_orders", None, "invalid")]
    assert "DH2001" not in reply["text"]


@pytest.mark.parametrize("code", ["DH2001", "DH7777", ["DH1001"], {"a": 1}])
def test_a_code_that_was_neither_typed_nor_owned_is_never_looked_up(talk, script, code):
    script([[("tradonhang", {"madon": code})]])
    assert [outcome for _, _, outcome in calls(talk.say("where is it"))] == ["invalid"]


def test_an_address_that_was_not_typed_makes_no_card(talk, script):
    script([[("change_address", {"madon": "DH1002", "address": "1 Invented Street"})]])
    assert talk.say("change the address of DH1002")["action"] is None


def test_a_result_can_feed_the_next_call_and_a_change_still_waits(talk, script):
    script([[("list_orders", {})], [("cancel_order", {"madon": "DH1002"})]])
    reply = talk.say("cancel the shoes")
    assert calls(reply) == [("list_orders", None, "ok"), ("cancel_order", "DH1002", "needs_confirmation")]
    assert "DH1001" not in reply["text"]
    assert Order.objects.get(code="DH1002").status == "confirmed"


def test_a_planner_that_never_stops_gets_five_rounds(talk, script):
    script([(f"tool_{number}", {})] for number in itertools.count())
    reply = talk.say("hello")
    assert len(reply["calls"]) == MAX_ROUNDS
    assert reply["intent"] == "unsure"
    assert reply["choices"]


def test_no_round_starts_after_the_deadline(talk, script, monkeypatch):
    monkeypatch.setattr(config, "turn_seconds", 0)
    script([(f"tool_{number}", {})] for number in itertools.count())
    assert len(talk.say("hello")["calls"]) == 1


def test_a_repeated_call_runs_once(talk, script):
    script(itertools.repeat([("list_orders", {})]))
    assert calls(talk.say("my orders")) == [("list_orders", None, "ok")]
