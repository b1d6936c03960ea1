"""A shop's own tools get validation, the log and the button."""

import json
from typing import Literal

import pytest
from django.core.exceptions import ImproperlyConfigured
from hypothesis import given
from hypothesis import strategies as st

from examples import courses
from supportbot.agent.records import Call, Plan
from supportbot.agent.results import MAX_CHARACTERS, trimmed
from supportbot.chat import loading
from supportbot.chat.models import ToolCall
from supportbot.tools import registry
from supportbot.tools.context import Context
from supportbot.tools.functions import from_function
from tests.talk import Talk


def whoami(context: Context) -> str:
    """Say who is asking."""
    return context.customer.name


def catalogue() -> list[str]:
    """List everything."""
    return [f"item {number}" for number in range(100_000)]


def broken() -> str:
    """Fail."""
    raise RuntimeError("a secret")


@pytest.fixture
def call(talk, planner, monkeypatch):
    tools = registry.load(["examples.student", "examples.courses", "examples.weather"])
    for tool in (*tools.values(), *map(from_function, [whoami, catalogue, broken])):
        monkeypatch.setitem(registry.shop_tools(), tool.name, tool)

    def call(tool, **args):
        monkeypatch.setattr(planner, "plan", lambda turn, rounds: Plan(calls=[Call(tool=tool, args=args)]))
        return talk.say("please do")

    return call


def test_a_schema_comes_from_the_signature_and_the_docstring():
    tools = registry.load(["examples.student", "examples.courses.search_courses"])
    day = tools["get_schedule"].spec.as_function()["function"]["parameters"]["properties"]["day"]
    assert (day["enum"][1], day["description"][-6:]) == ("tuesday", "sunday")
    search = tools["search_courses"].spec.as_function()["function"]["parameters"]
    assert search["required"] == []
    assert search["properties"]["max_price"] == {"type": "integer", "description": "The highest price, in dollars"}


def test_results_have_a_default_rendering_and_are_logged(call):
    assert call("calculate_gpa", scores=[8.5, 7, 9], credits=[3, 4, 2])["text"] == "Gpa: 7.94"
    assert call("search_courses", topic="sql")["text"] == "• id SQ101, topic sql, level beginner, price 30"
    assert call("get_weather", city="Huế")["text"] == "Huế: 21 °C, rain."
    assert call("whoami")["text"] == "Nguyễn Hoài An"
    assert [row.outcome for row in ToolCall.objects.all()] == ["ok"] * 4


def test_arguments_are_validated_and_a_missing_one_is_asked_for(call):
    assert call("get_schedule", day="someday")["calls"][0]["outcome"] == "invalid"
    assert "monday, tuesday" in call("get_schedule")["text"]


def test_a_change_waits_for_its_button(call, talk, monkeypatch):
    monkeypatch.setattr(courses, "ENROLLED", [])
    reply = call("enrol", course_id="PY101")
    assert (reply["action"]["details"], courses.ENROLLED) == ([["Course id", "PY101"]], [])
    talk.press(reply)
    talk.press(reply)
    assert courses.ENROLLED == ["PY101"]


def test_a_tool_that_fails_is_logged_and_its_error_is_not_shown(call):
    reply = call("broken")
    assert reply["calls"][0]["outcome"] == "error"
    assert "secret" not in json.dumps(reply)


def test_an_oversized_result_is_trimmed(call):
    text = call("catalogue")["text"]
    assert text.startswith("• item 0")
    assert text.endswith("…")
    assert len(text) < MAX_CHARACTERS


@given(st.recursive(st.text(max_size=900), lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner)))
def test_any_result_is_made_to_fit_and_a_small_one_is_untouched(value):
    result = {"result": [value] * 20}
    size = len(json.dumps(result, ensure_ascii=False))
    assert len(json.dumps(trimmed(result), ensure_ascii=False)) <= MAX_CHARACTERS
    assert (trimmed(result) == result) == (size <= MAX_CHARACTERS)


@pytest.mark.parametrize("name", ["examples.nothing", "examples.student.TIMETABLE", "textwrap.dedent"])
def test_a_tool_that_cannot_be_loaded_is_named_in_one_line(name):
    with pytest.raises(ImproperlyConfigured, match=f"Fix the tool {name}: "):
        registry.load([name])


@pytest.mark.parametrize(
    ("mode", "names", "is_needed"),
    [
        ("auto", [], False),
        ("auto", ["tests.tools.gift_shop.engrave"], False),
        ("auto", ["examples.courses"], True),
        ("fast", ["examples.courses"], False),
        ("model", [], True),
    ],
)
def test_the_chat_model_is_loaded_only_where_it_has_work(mode, names, is_needed):
    assert registry.needs_local_model(mode, registry.load([*registry.BUILT_IN, *names])) == is_needed


@pytest.fixture(scope="module")
def gift_planner():
    tools = registry.load([*registry.BUILT_IN, "tests.tools.gift_shop"])
    return tools, loading.build_planner("fast", tools, None)


@pytest.fixture
def gift_talk(gift_planner, an, monkeypatch):
    tools, planner = gift_planner
    for name, tool in tools.items():
        monkeypatch.setitem(registry.shop_tools(), name, tool)
    return Talk(planner, an)


def test_a_tool_with_phrases_gets_its_quotation_with_no_chat_model(gift_talk):
    reply = gift_talk.say("could you engrave Forever Yours on it")
    assert (reply["action"]["tool"], reply["action"]["args"]) == ("engrave", {"words": "Forever Yours"})
    assert gift_talk.say("where is DH1001?")["intent"] == "tradonhang"


def test_a_tool_without_phrases_is_found_by_its_description(gift_talk):
    assert gift_talk.say("How many loyalty points do I have?")["text"] == "Points: 50"


@pytest.mark.parametrize(("typed", "value"), [("yes please", True), ("no", False)])
def test_a_tools_questions_are_answered_one_by_one(gift_talk, typed, value):
    assert gift_talk.say("cho mình đăng ký nhận tin")["asks"] == "frequency"
    assert gift_talk.say("monthly")["asks"] == "with_offers"
    assert gift_talk.say(typed)["action"]["args"] == {"frequency": "monthly", "with_offers": value}


def test_a_tool_may_have_the_name_of_an_act(call, monkeypatch):
    def invoice() -> str:
        """Give the invoice."""
        return "Here it is."

    monkeypatch.setitem(registry.shop_tools(), "invoice", from_function(invoice))
    assert call("invoice")["text"] == "Here it is."


def test_a_namesake_replaces_a_built_in_tool_and_is_asked_its_own_arguments(talk, monkeypatch):
    def tradonhang(madon: str, detail: Literal["short", "long"]) -> str:
        """Look up an order."""
        return f"{madon}, {detail}"

    monkeypatch.setitem(registry.shop_tools(), "tradonhang", from_function(tradonhang))
    assert talk.say("where is DH1001?")["asks"] == "detail"
    assert talk.say("short")["text"] == "DH1001, short"
