from collections import Counter
from functools import partial

from orders.models import Order
from supportbot.chat.models import Card, Message, ToolCall
from supportbot.config import config
from tests.talk import Talk


def changes():
    return ToolCall.objects.filter(planner="button", outcome="ok")


def button(talk, reply, name):
    return partial(talk.post, f"/api/actions/{reply['action']['id']}/{name}")


def test_twenty_presses_at_once_cancel_once(at_once, talk):
    responses = at_once(*[button(talk, talk.say("hủy đơn DH1002"), "confirm")] * 20)
    assert Counter(response.status_code for response in responses) == {200: 1, 409: 19}
    assert {response.json()["state"] for response in responses} == {"confirmed"}
    assert changes().count() == 1
    assert [message["role"] for message in talk.messages()] == ["customer", "bot", "bot"]


def test_confirming_in_one_tab_and_declining_in_another_has_one_outcome(at_once, talk):
    reply = talk.say("hủy đơn DH1002")
    responses = at_once(*[button(talk, reply, "confirm"), button(talk, reply, "decline")] * 5)
    (state,) = {response.json()["state"] for response in responses}
    assert [response.status_code for response in responses].count(200) == 1
    assert Order.objects.get(code="DH1002").status == {"confirmed": "cancelled", "declined": "confirmed"}[state]


def test_cards_in_two_conversations_cancel_an_order_once(at_once, planner, an):
    talks = [Talk(planner, an) for _ in range(4)]
    at_once(*(button(talk, talk.say("hủy đơn DH1002"), "confirm") for talk in talks))
    assert Counter(Card.objects.values_list("state", flat=True)) == {"confirmed": 1, "refused": 3}
    assert changes().count() == 1


def test_a_resent_message_makes_one_turn(at_once, talk):
    responses = at_once(*[partial(talk.send, "đơn DH1001 tới đâu rồi", "the-same")] * 10)
    at_once(*[talk.work] * 4)
    responses.append(talk.send("đơn DH1001 tới đâu rồi", "the-same"))
    talk.work()
    assert len({response.json()["id"] for response in responses}) == 1
    assert [message["role"] for message in talk.messages()] == ["customer", "bot"]
    assert ToolCall.objects.count() == 1


def test_racing_workers_answer_each_message_once_and_in_order(at_once, talk):
    def send_and_work(number):
        talk.send(f"đơn DH100{number % 5 + 1} tới đâu rồi")
        talk.work()

    at_once(*(partial(send_and_work, number) for number in range(12)))
    messages = talk.messages()
    asked = [message["id"] for message in messages if message["role"] == "customer"]
    assert [pk for message in messages for pk in message["answers"]] == asked
    assert sorted(Message.objects.values_list("number", flat=True)) == list(range(1, len(messages) + 1))


def test_racing_messages_cannot_slip_past_the_limit(at_once, planner, an, monkeypatch):
    talks = [Talk(planner, an) for _ in range(10)]
    monkeypatch.setattr(config, "messages_per_minute", 3)
    responses = at_once(*(partial(talk.send, "hello") for talk in talks))
    assert Counter(response.status_code for response in responses) == {200: 3, 429: 7}
