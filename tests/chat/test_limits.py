import pytest
from django.utils import timezone

from supportbot.chat.models import Message, Usage
from supportbot.config import config
from tests.conftest import PASSWORD
from tests.talk import Talk


def test_a_message_may_be_as_long_as_the_limit_and_no_longer(talk):
    assert talk.say("đ" * config.max_message_length)
    refusal = talk.send("đ" * (config.max_message_length + 1))
    assert refusal.status_code == 422
    assert "within 2000 characters" in refusal.json()["detail"]


def test_messages_a_minute_are_limited_for_each_customer(talk, planner, an, binh):
    for number in range(config.messages_per_minute):
        assert talk.send("hello", f"sent-{number}").status_code == 200
    refusal = Talk(planner, an).send("hello")
    assert refusal.status_code == 429
    assert f"in {refusal['Retry-After']} seconds" in refusal.json()["detail"]
    assert talk.send("hello", "sent-0").status_code == 200  # a resend is no new message
    assert Talk(planner, binh).send("hello").status_code == 200
    Usage.objects.update(resets_at=timezone.now())
    assert talk.send("hello").status_code == 200


@pytest.mark.parametrize("path", ["/accounts/login/", "/admin/login/"])
def test_five_wrong_passwords_lock_out_that_name_at_that_address(shop, client, path):
    def attempt(password, address="192.0.2.1"):
        return client.post(path, {"username": "staff", "password": password}, REMOTE_ADDR=address).status_code

    assert [attempt("a guess") for _ in range(5)] == [200, 200, 200, 200, 429]
    assert attempt(PASSWORD) == 429
    assert attempt(PASSWORD, address="192.0.2.2") == 302


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"\xff\xfe{",
        b"null",
        b"[]",
        b'{"text": 5}',
        b'{"text": " \\u0000 "}',
        b'{"text": "hello", "client_id": "\\u0000"}',
        b'{"text": "hello", "client_id": "\\ud800"}',
        *(b'{"text": %s}' % (b"[" * depth + b"]" * depth) for depth in (300, 900, 100_000)),
    ],
    ids=lambda body: repr(body[:40]) + str(len(body)),
)
def test_a_misshapen_or_deeply_nested_body_is_refused(talk, body):
    response = talk.client.generic("POST", f"/api/conversations/{talk.id}/messages", body, "application/json")
    assert response.status_code in (400, 422)
    assert response.json()["detail"]
    assert not Message.objects.exists()
