import pytest
from django.core import mail, serializers
from django.test import Client
from django.utils import timezone

from orders.models import Customer, Order
from supportbot.chat import limits
from supportbot.chat.models import Conversation, Message, ToolCall, Usage
from supportbot.config import config
from supportbot.widget import tickets
from supportbot.widget.models import Ticket
from tests.talk import Talk, calls
from tests.widget.visitors import codes, guest, mailed_passcode, prove

PHONE = "0900000301"


@pytest.fixture
def mailed(visit):
    """A guest who has found DH3001, and been sent a passcode."""
    prove(visit, contact=PHONE)
    assert prove(visit, "email").status_code == 200
    return visit


def test_the_bot_carries_on_with_what_was_asked(visit):
    assert visit.say("hủy đơn DH3001")["form"] == {"code": "DH3001"}
    prove(visit, contact=PHONE)
    assert visit.messages()[-1]["action"]["args"] == {"madon": "DH3001"}


@pytest.mark.parametrize("asked", ["cancel order DH3010", "I want to cancel my order"])
def test_it_carries_on_with_the_order_in_the_form(visit, asked):
    visit.say(asked)
    prove(visit, contact=PHONE)
    assert calls(visit.messages()[-1]) == [("cancel_order", "DH3001", "needs_confirmation")]


@pytest.mark.parametrize(
    ("code", "contact"), [("#dh-3001", "+84 900 000 301"), ("3001", "090.000.0301"), (" DH3001", " Dung@Example.com ")]
)
def test_the_form_takes_what_people_type_and_shows_the_order(visit, code, contact):
    prove(visit, code=code, contact=contact)
    assert calls(visit.messages()[-1]) == [("tradonhang", "DH3001", "ok")]


def test_a_second_order_is_found_while_a_card_for_the_first_stays_open(visit):
    prove(visit, contact=PHONE)
    card = visit.say("cancel order DH3001")
    visit.say("where is order DH1001?")
    prove(visit, code="DH1001", contact="0900000101")
    assert calls(visit.messages()[-1]) == [("tradonhang", "DH1001", "ok")]
    assert visit.press(card).json() == {"state": "requested"}


def test_a_new_address_given_before_the_form_is_not_asked_for_again(visit):
    visit.say("đổi địa chỉ giao hàng sang 5 Lê Duẩn, Phường Hải Châu, Đà Nẵng")
    prove(visit, contact=PHONE)
    assert visit.messages()[-1]["action"]["args"]["address"] == "5 Lê Duẩn, Phường Hải Châu, Đà Nẵng"


def test_a_wrong_code_and_a_wrong_empty_or_masked_contact_get_one_answer(visit):
    Order.objects.create(code="DH4000", phone="09*****301")
    attempts = [("DH9999", PHONE), ("DH3001", "0900000101"), ("DH3001", "0301"), ("", PHONE), ("\0", "\0")]
    attempts += [("DH4000", ""), ("DH4000", "09*****301")]
    answers = [prove(visit, code=code, contact=contact) for code, contact in attempts]
    assert {(answer.status_code, answer.text) for answer in answers} == {(422, answers[0].text)}
    assert visit.events() == []


@pytest.mark.parametrize(
    "burst", [[f"where is order DH3001? my phone is {PHONE}"], ["đơn 3001 tới đâu rồi", "sđt +84 900 000 301"]]
)
def test_a_code_and_phone_typed_as_messages_prove_what_the_form_would(visit, burst):
    reply = visit.say(*burst)
    assert calls(reply) == [("tradonhang", "DH3001", "ok")]
    assert "Hàng Bài" not in reply["text"]


def test_typed_guesses_count_against_the_forms_limits(visit):
    for number in range(10):
        assert visit.send(f"DH3001 09000005{number:02}").status_code == 200
    assert visit.say(f"where is DH3001? {PHONE}")["form"]
    assert prove(visit, contact=PHONE).status_code == 429


@pytest.mark.parametrize(
    ("allowed", "attempt"),
    [
        (10, lambda n: ("#dh" * (n % 2) + "3001", f"09000005{n:02}", f"192.0.2.{n}")),
        (10, lambda n: (f"DH50{n:02}", ["0900000301", "+84900000301"][n % 2], f"192.0.2.{n}")),
        (30, lambda n: (f"DH50{n:02}", f"09000005{n:02}", "192.0.2.200")),
        (30, lambda n: (f"DH50{n:02}", f"09000005{n:02}", f"2001:db8::{n}")),
    ],
    ids=["order", "contact", "address", "IPv6 network"],
)
def test_attempts_are_limited_however_many_guests_make_them(planner, allowed, attempt):
    statuses = []
    for number in range(allowed + 1):
        code, contact, address = attempt(number)
        talk = Talk(planner, client=guest(f"198.51.100.{number}"))
        talk.client.defaults["REMOTE_ADDR"] = address
        statuses.append(prove(talk, code=code, contact=contact).status_code)
    assert statuses == [422] * allowed + [429]


def test_one_address_can_make_only_so_many_guests():
    statuses = [Client().post("/api/guests").status_code for _ in range(limits.GUESTS_PER_ADDRESS + 1)]
    assert statuses == [200] * limits.GUESTS_PER_ADDRESS + [429]
    assert Client().post("/accounts/guest/").status_code == 429


def test_guests_behind_one_address_share_a_limit_on_writing(planner, monkeypatch):
    talks = [Talk(planner, client=guest()) for _ in range(3)]
    monkeypatch.setattr(config, "messages_per_minute", 1)
    assert talks[0].send("hello").status_code == 429
    assert Talk(planner, client=guest("192.0.2.2")).send("hello").status_code == 200


def test_a_guest_who_leaves_cannot_come_back(visit):
    assert visit.post("/api/guests/leave").status_code == 200
    assert visit.send("hello").status_code == 401


def test_the_emailed_code_unlocks_the_card_that_is_open(mailed):
    assert mail.outbox[0].to == ["dung@example.com"]
    reply = mailed.say("cancel order DH3001")
    prove(mailed, "passcode", passcode=mailed_passcode())
    assert mailed.press(reply).json() == {"state": "confirmed"}
    assert Order.objects.get(code="DH3001").status == "cancelled"


def test_a_passcode_works_once_and_only_for_the_guest_who_asked(mailed, planner):
    other = Talk(planner, client=guest())
    prove(other, contact=PHONE)
    attempts = [prove(talk, "passcode", passcode=mailed_passcode()) for talk in (other, mailed, mailed)]
    assert [attempt.status_code for attempt in attempts] == [422, 200, 422]
    assert (codes(other.client), codes(mailed.client)) == ([], ["DH3001"])


def test_a_passcode_is_no_link(mailed):
    assert Client().post(f"/link/?key={mailed_passcode()}").status_code == 410


def test_a_passcode_dies_of_wrong_guesses(mailed):
    for _ in range(tickets.MAX_GUESSES):
        prove(mailed, "passcode", passcode="no")
    assert prove(mailed, "passcode", passcode=mailed_passcode()).status_code == 422


def test_a_passcode_expires(mailed):
    Ticket.objects.update(expires_at=timezone.now())
    assert prove(mailed, "passcode", passcode=mailed_passcode()).status_code == 422


def test_only_so_many_passcodes_are_sent_and_the_last_one_counts(mailed):
    assert [prove(mailed, "email").status_code for _ in range(5)] == [200] * 4 + [429]
    assert Ticket.objects.get().digest == tickets.digest(mailed_passcode())


def test_no_passcode_is_sent_before_the_order_is_found(visit):
    assert prove(visit, "email").status_code == 422
    assert mail.outbox == []


def test_no_passcode_is_offered_where_the_order_has_no_email(visit):
    Order.objects.filter(code="DH3001").update(email="")
    prove(visit, contact=PHONE)
    assert dict(visit.events())["proof"]["can_email"] is False
    assert prove(visit, "email").status_code == 422


def test_with_the_broker_away_the_guest_is_told_that_no_mail_went(visit, monkeypatch):
    prove(visit, contact=PHONE)
    monkeypatch.undo()
    assert prove(visit, "email").status_code == 503


def test_no_proof_is_stored_or_logged(mailed, caplog):
    prove(mailed, "passcode", passcode=mailed_passcode())
    rows = [row for model in (Conversation, Message, ToolCall, Usage, Ticket) for row in model.objects.all()]
    stored = serializers.serialize("json", [*rows, Customer.objects.last()]) + caplog.text
    assert PHONE[1:] not in stored
    assert mailed_passcode() not in stored
