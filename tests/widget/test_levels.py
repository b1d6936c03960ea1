"""Every tool and every endpoint, against every level of proof. The order is binh's DH2001."""

import json
import re

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from orders.models import Grant, Order
from supportbot.chat.models import StaffRequest, ToolCall
from supportbot.tools.registry import shop_tools
from supportbot.urls import api
from tests.talk import Talk
from tests.widget.visitors import (
    bearing,
    codes,
    following,
    guest,
    mailed_link,
    mailed_passcode,
    order_link,
    prove,
    sign,
)

PRIVATE = ["Thanh Bình", "Bạch Đằng", "Balo", "binh@example.com", "900000201", "560000"]


def anonymous_guest(planner):
    return Talk(planner, client=guest())


def parcel(planner, contact="0900 000 201"):
    talk = anonymous_guest(planner)
    prove(talk, code="DH2001", contact=contact)
    return talk


def passcode(planner):
    talk = parcel(planner)
    prove(talk, "email", "DH2001")
    prove(talk, "passcode", "DH2001", passcode=mailed_passcode())
    return talk


def lapsed_link(planner):
    client = following(order_link("DH2001"))
    Grant.objects.update(expires_at=timezone.now())
    return Talk(planner, client=client)


def sign_in_link(planner):
    Client().post("/accounts/email/", {"email": "binh@example.com"})
    return Talk(planner, client=following(mailed_link()))


def account(name):
    return lambda planner: Talk(planner, User.objects.get(username=name).customer)


def token(**claims):
    return lambda planner: Talk(planner, client=bearing(sign(**claims)))


VISITORS = {
    "guest": (anonymous_guest, "none"),
    "wrong phone": (lambda planner: parcel(planner, "0900000101"), "none"),
    "link to another order": (lambda planner: Talk(planner, client=following(order_link("DH2002"))), "none"),
    "link that has since expired": (lapsed_link, "none"),
    "another account": (account("an"), "stranger"),
    "another's token": (token(email="an@example.com"), "stranger"),
    "token with masked contacts": (token(email="b***@example.com", phone="09*****201"), "stranger"),
    "code and phone": (parcel, "parcel"),
    "code and email": (lambda planner: parcel(planner, "Binh@Example.com"), "parcel"),
    "emailed code": (passcode, "owner"),
    "link from staff": (lambda planner: Talk(planner, client=following(order_link("DH2001"))), "owner"),
    "sign-in link": (sign_in_link, "owner"),
    "token with the email": (token(email="binh@example.com"), "owner"),
    "token with the phone": (token(phone="+84900000201"), "owner"),
    "account": (account("binh"), "owner"),
}

LOOK = {"none": "refused", "stranger": "not_found", "parcel": "ok", "owner": "ok"}
CHANGE = LOOK | {"parcel": "needs_confirmation", "owner": "needs_confirmation"}
OPEN = dict.fromkeys(LOOK, "ok")
TOOLS = {
    "tradonhang": ("where is order DH2001?", LOOK),
    "list_orders": ("show me all my orders", None),
    "cancel_order": ("cancel order DH2001", CHANGE),
    "change_address": ("change the address of DH2001 to 5 Lê Duẩn, Phường Hải Châu, Đà Nẵng", CHANGE),
    "change_recipient": ("change the recipient's phone on DH2001 to 0900000777", CHANGE),
    # Whoever may not see what an order holds cannot pick among it, so staff are fetched.
    "change_items": ("please add one more backpack to order DH2001", CHANGE | {"parcel": "ok"}),
    "request_return": ("I want to return DH2001 because it is torn", CHANGE),
    "shipping_fee": ("how much is shipping to Hanoi?", OPEN),
    "search_policies": ("what payment methods do you accept?", OPEN),
    "contact_staff": ("let me talk to a person", OPEN),
}


@pytest.fixture(params=VISITORS)
def visitor(request, planner):
    arrive, level = VISITORS[request.param]
    return arrive(planner), level


def test_the_table_has_every_tool():
    assert TOOLS.keys() == shop_tools().keys() - {"withdraw_request"}  # which reaches one's own requests, not orders


@pytest.mark.parametrize("tool", TOOLS)
def test_a_tool_gives_what_the_proof_allows_and_no_more(visitor, tool):
    (talk, level), (text, outcomes) = visitor, TOOLS[tool]
    if tool == "request_return":
        Order.objects.filter(code="DH2001").update(status="delivered", delivered_at=timezone.now())
    before = Order.objects.values().get(code="DH2001")

    reply = talk.say(text)
    assert reply["calls"][-1]["tool"] == ("contact_staff" if (tool, level) == ("change_items", "parcel") else tool)
    if outcomes:
        assert reply["calls"][-1]["outcome"] == outcomes[level]
    else:
        assert ("DH2001" in reply["text"]) == (level in ("parcel", "owner"))
    if reply["action"]:
        is_done = level == "owner" and tool != "request_return"
        assert talk.press(reply).json() == {"state": "confirmed" if is_done else "requested"}
        assert (Order.objects.values().get(code="DH2001") != before) == is_done
        assert [request.unverified for request in StaffRequest.objects.all()] == [level == "parcel"] * (not is_done)

    assert ("DH2001" in codes(talk.client)) == (level == "owner")
    if level != "owner":
        # The log holds the tools' results, which are all that a model is shown.
        seen = json.dumps([talk.events(), list(ToolCall.objects.values("args", "result"))], ensure_ascii=False)
        assert [fact for fact in PRIVATE if fact in seen] == []
        assert Order.objects.values().get(code="DH2001") == before
    elif tool == "tradonhang":
        assert "Bạch Đằng" in " ".join(message["text"] for message in talk.messages())


PROOF = {"code": "DH2001", "contact": "0900000201", "passcode": "123456"}
# The status for someone with credentials of their own. The ids are those of somebody else's chat.
ENDPOINTS = {
    "POST /conversations": ({}, 200),
    "GET /conversations/latest": ({}, 200),
    "GET /orders": ({}, 200),
    "GET /requests": ({}, 200),
    "POST /conversations/{conversation_id}/typing": ({}, 404),
    "POST /conversations/{conversation_id}/messages": ({"text": "hello"}, 404),
    "GET /conversations/{conversation_id}/events": ({}, 404),
    "POST /conversations/{conversation_id}/proofs/contact": (PROOF, 404),
    "POST /conversations/{conversation_id}/proofs/email": (PROOF, 404),
    "POST /conversations/{conversation_id}/proofs/passcode": (PROOF, 404),
    "POST /actions/{card_id}/{button}": ({}, 404),
    "POST /messages/{message_id}/rating": ({"rating": 1}, 404),
}


@pytest.fixture
def call_everything(planner):
    other = token(sub="somebody else", email="binh@example.com")(planner)
    reply = other.say("cancel order DH2001")
    ids = {
        "conversation_id": other.id,
        "card_id": reply["action"]["id"],
        "message_id": reply["id"],
        "button": "confirm",
    }

    def call_everything(client):
        answers = {}
        for endpoint, (body, _) in ENDPOINTS.items():
            method, path = endpoint.format(**ids).split()
            response = client.generic(method, f"/api{path}", json.dumps(body), "application/json")
            assert other.id not in response.text
            answers[endpoint] = response.status_code
        assert Order.objects.get(code="DH2001").status == "confirmed"
        return answers

    return call_everything


def test_the_table_has_every_endpoint():
    paths = api.get_openapi_schema()["paths"].items()
    served = {f"{method.upper()} {re.sub('^/api', '', path)}" for path, methods in paths for method in methods}
    assert served == {*ENDPOINTS, "POST /guests", "POST /guests/leave"}


def test_no_proof_opens_another_s_chat(visitor, call_everything):
    assert call_everything(visitor[0].client) == {endpoint: status for endpoint, (_, status) in ENDPOINTS.items()}


def test_without_credentials_every_endpoint_is_a_401(call_everything):
    for client in Client(enforce_csrf_checks=True), bearing("a" * 32), bearing(sign(seconds=-5)):
        assert set(call_everything(client).values()) == {401}
