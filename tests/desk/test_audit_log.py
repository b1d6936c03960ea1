import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orders.models import Customer
from supportbot.chat.exports import as_text
from supportbot.chat.models import ToolCall
from tests.talk import Talk

LOG = "/admin/chat/toolcall/"


@pytest.fixture
def calls(talk, planner, binh):
    talk.say("where is DH1001?")
    talk.say("phí ship đi Đà Nẵng bao nhiêu")
    Talk(planner, binh).say("cancel order DH1002")
    ToolCall.objects.filter(tool="shipping_fee").update(planner="model", model="acme/tiny-1B")


def exported(staff, query=""):
    response = staff.get(f"{LOG}export/?{query}")
    return list(csv.DictReader(io.StringIO(b"".join(response.streaming_content).decode("utf-8-sig"))))


def test_even_a_superuser_only_reads(calls, owner):
    before, pk = list(ToolCall.objects.values()), ToolCall.objects.first().pk
    for page in ("add/", f"{pk}/change/", f"{pk}/delete/"):
        assert owner.post(LOG + page, {"post": "yes", "tool": "x"}).status_code == 403
    owner.post(LOG, {"action": "delete_selected", "_selected_action": pk, "post": "yes"})
    assert list(ToolCall.objects.values()) == before
    assert "GHN7K2M9Q" in owner.read(f"{LOG}{pk}/change/")


def test_the_list_shows_the_arguments_and_the_model(calls, auditor):
    assert all(fact in auditor.read(LOG) for fact in ("DH1001", "Đà Nẵng", "acme/tiny-1B"))


@pytest.mark.parametrize(
    ("query", "tools"),
    [
        ("q=dh-1001", ["tradonhang"]),
        ("q=DH7777", []),
        ("q=Đà Nẵng", ["shipping_fee"]),
        ("q=binh", ["cancel_order"]),
        ("q=shipping_fee", ["shipping_fee"]),
        ("tool=tradonhang", ["tradonhang"]),
        ("outcome__exact=ok", ["shipping_fee", "tradonhang"]),
        ("note__exact=not_theirs", ["cancel_order"]),
        ("planner__exact=model", ["shipping_fee"]),
    ],
)
def test_the_list_and_its_export_follow_search_and_filters(calls, auditor, query, tools):
    assert [call.tool for call in auditor.get(f"{LOG}?{query}").context["cl"].result_list] == tools
    assert [row["tool"] for row in exported(auditor, query)] == tools


def test_an_export_with_a_bad_filter_is_refused(auditor):
    assert auditor.get(f"{LOG}export/?created_at__gte=soon").status_code == 400


def test_a_formula_is_exported_as_text(talk, an, auditor):
    Customer.objects.filter(pk=an.pk).update(name="=1+1")
    talk.say("where is DH1001?")
    assert exported(auditor)[0]["customer"] == "'=1+1"


@given(st.text('=+-@;\t\r\n "a1'))
def test_no_piece_of_a_cell_starts_a_formula_and_nothing_is_lost(cell):
    safe = as_text(cell)
    assert not any(piece.lstrip(' "').startswith(tuple("=+-@")) for piece in re.split(r"[;\t\r\n]", safe))
    assert safe.replace("'", "") == cell
