"""Messages in quick succession are one turn."""

import time
from datetime import timedelta

import httpx
import pytest
from django.db.models import F

from benchmarks import harness
from orders.models import Line
from supportbot.chat import bus, turns
from supportbot.chat.models import Message


def is_answered(talk):
    turns.answer_waiting(talk.id, talk.planner)
    return talk.messages()[-1]["role"] == "bot"


def let_pass(seconds):
    Message.objects.update(created_at=F("created_at") - timedelta(seconds=seconds))


@pytest.mark.parametrize(
    "text", ["đơn của mình tới đâu rồi", "hủy đơn DH1002", "Please cancel the shoes.", "cảm ơn shop"]
)
def test_a_whole_request_is_answered_at_once(talk, text):
    talk.send(text)
    assert is_answered(talk)


def test_scraps_wait_for_their_rest_and_get_one_reply(talk):
    ids = []
    for text in ("shop ơi", "đổi địa chỉ đơn giày", "15 Hàng Bông", "Hà Nội"):
        ids.append(talk.send(text).json()["id"])
        assert not is_answered(talk)
    let_pass(2)
    assert is_answered(talk)
    [reply] = [message for message in talk.messages() if message["role"] == "bot"]
    assert (reply["answers"], reply["in_reply_to"]) == (ids, ids[-1])
    assert reply["action"]["args"] == {"madon": "DH1002", "address": "15 Hàng Bông, Hà Nội"}


def test_typing_prolongs_the_wait_but_not_for_ever(talk, monkeypatch):
    monkeypatch.setattr(bus, "is_typing", lambda _: True)
    talk.send("shop ơi")
    let_pass(5)
    assert not is_answered(talk)
    let_pass(30)
    assert is_answered(talk)


def test_a_real_worker_comes_back_to_a_scrap_once_the_typing_stops(server):
    customer: httpx.Client = harness.sign_in(server.url, "an")
    with harness.Chat(customer) as chat:
        customer.post(f"{chat.path}/typing", json={}).raise_for_status()
        first = chat.send("shop ơi")
        time.sleep(1.5)
        reply = chat.say("cho mình hủy đơn giày")
    assert (reply["answers"][0], reply["action"]["args"]) == (first, {"madon": "DH1002"})


def test_no_message_of_a_long_burst_goes_unread(talk):
    story = "hôm qua nhà mình có khách ở quê lên chơi nên bận suốt cả ngày " * 7
    talk.say(story, "hủy đơn DH1002 giúp mình", story)
    assert "cancel_order" in [message["intent"] for message in talk.messages()]


def test_a_button_is_picked_whatever_its_label_and_whatever_follows(talk):
    Line.objects.filter(product="Tai nghe Bluetooth").update(product="Tai nghe Sony™")
    label = next(choice["label"] for choice in talk.say("hủy đơn")["choices"] if "™" in choice["label"])
    talk.say(label, "cảm ơn shop")
    [card] = [message["action"] for message in talk.messages() if message["action"]]
    assert (card["tool"], card["args"], card["state"]) == ("cancel_order", {"madon": "DH1003"}, "open")


def test_staff_are_shown_all_that_a_reply_answered(talk):
    reply = talk.say("cái vụ hôm bữa", "nha")
    assert Message.objects.get(pk=reply["id"]).question == "cái vụ hôm bữa\nnha"
