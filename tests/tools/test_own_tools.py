"""A shop's own tools get validation, the log and the button."""

import json

import pytest
from django.core.exceptions import ImproperlyConfigured
from hypothesis import given
from hypothesis import strategies as st

from examples import courses
from supportbot.agent.records import Call, Plan
from supportbot.agent.results import MAX_CHARACTERS, trimmed
from supportbot.chat.models import ToolCall
from supportbot.tools import registry
from supportbot.tools.context import Context
from supportbot.tools.functions import from_function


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
