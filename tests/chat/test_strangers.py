import pytest
from django.test import Client

from orders.models import Order
from supportbot.chat.models import ToolCall
from tests.talk import Talk


def test_a_strangers_conversation_card_and_message_are_not_found(talk, planner, binh):
    reply, stranger = talk.say("hủy đơn DH1002"), Talk(planner, binh)
    before = talk.messages()
    responses = [
        stranger.client.get(f"/api/conversations/{talk.id}/events"),
        stranger.post(f"/api/conversations/{talk.id}/messages", text="hello"),
        stranger.post(f"/api/messages/{reply['id']}/rating", rating=-1),
        stranger.press(reply, "confirm"),
        stranger.press(reply, "decline"),
    ]
    assert [response.status_code for response in responses] == [404] * 5
    assert len(talk.messages()) == len(before)
    assert Order.objects.get(code="DH1002").status == "confirmed"
    assert talk.press(reply).json() == {"state": "confirmed"}


def test_nobody_is_served_without_credentials(talk):
    assert Client().get(f"/api/conversations/{talk.id}/events").status_code == 401
    assert Client().get("/api/orders").status_code == 401


def test_a_press_needs_the_csrf_token(talk, an):
    reply, browser = talk.say("hủy đơn DH1002"), Client(enforce_csrf_checks=True)
    browser.force_login(an.user)
    assert browser.post(f"/api/actions/{reply['action']['id']}/confirm").status_code == 403


@pytest.mark.parametrize(
    "text", ["đơn {} tới đâu rồi", "cancel order {}", "đổi địa chỉ đơn {} sang 5 Lê Duẩn, Đà Nẵng", "trả hàng đơn {}"]
)
def test_someone_elses_order_reads_exactly_like_a_missing_one(planner, an, text):
    def seen(code):
        reply = Talk(planner, an).say(text.format(code))
        return repr(
            {name: value for name, value in reply.items() if name not in ("id", "in_reply_to", "answers", "at")}
        )

    assert seen("DH2001").replace("DH2001", "DH2999") == seen("DH2999")
    assert list(ToolCall.objects.order_by("pk").values_list("note", flat=True)) == ["not_theirs", "no_such_order"]
