from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from orders.models import Customer, Grant, Kind, Order, Proof, Source
from supportbot.chat.models import Card, StaffRequest, ToolCall
from supportbot.desk import tasks
from tests.talk import Talk


@pytest.fixture
def cancellation_asked(talk):
    """Of an order that came from a spreadsheet, which only staff can change."""
    Order.objects.filter(code="DH1002").update(source=Source.objects.create(name="Sheet", kind=Kind.SPREADSHEET))
    talk.press(talk.say("cancel order DH1002"))


def status(code):
    return Order.objects.get(code=code).status


def test_the_inbox_puts_changes_before_people_before_returns(return_asked, talk, cancellation_asked, lan):
    talk.say("let me talk to a person")
    lan.do(talk, "take")
    response = lan.get("/admin/desk/request/")
    tools = [request.tool for request in response.context["page"]["rows"]]
    assert tools == ["cancel_order", "contact_staff", "request_return"]
    assert all(fact in response.text for fact in (Customer.objects.get(user__username="an").name, "DH1002", "ago"))


def test_approval_makes_the_change_logs_it_and_tells_the_customer(cancellation_asked, talk, lan):
    assert status("DH1002") == "confirmed"
    lan.settle("approve")
    assert status("DH1002") == "cancelled"
    call = ToolCall.objects.latest("pk")
    assert (call.tool, call.outcome, call.planner, call.staff) == ("cancel_order", "ok", "staff", lan.user)
    assert talk.messages()[-1]["text"] == "Order DH1002 has been cancelled."
    assert StaffRequest.objects.get().state == "approved"


def test_approval_checks_the_order_again(cancellation_asked, talk, lan):
    Order.objects.filter(code="DH1002").update(status="shipping")
    assert "can no longer be made" in lan.settle("approve").text
    assert status("DH1002") == "shipping"
    assert ToolCall.objects.latest("pk").outcome == "refused"
    assert "can't cancel" in talk.messages()[-1]["text"]
    assert StaffRequest.objects.get().state == "closed"


def test_rejection_is_logged_and_explained(return_asked, talk, lan):
    lan.settle("reject", reason="It has been worn.")
    call = ToolCall.objects.latest("pk")
    assert (call.outcome, call.planner, call.staff) == ("refused", "staff", lan.user)
    verdict, reason = talk.messages()[-2:]
    assert "has not agreed" in verdict["text"]
    assert (reason["role"], reason["text"]) == ("staff", "It has been worn.")


def test_a_request_is_settled_once(return_asked, lan, minh):
    lan.settle("approve")
    assert "already settled" in minh.settle("reject").text
    assert ToolCall.objects.filter(planner="staff").count() == 1


def test_a_change_cannot_be_closed_without_an_answer(return_asked, talk, lan):
    lan.settle("close")
    lan.do(talk, "take")
    lan.do(talk, "hand-back")
    assert StaffRequest.objects.get().state == "open"
    assert Card.objects.get().state == "requested"


def test_a_customer_with_only_the_parcel_must_be_verified(planner, lan):
    stranger = Customer.objects.create(user=User.objects.create(username="stranger"))
    order, tomorrow = Order.objects.get(code="DH1002"), timezone.now() + timedelta(days=1)
    Grant.objects.create(customer=stranger, order=order, proof=Proof.PARCEL, expires_at=tomorrow)
    talk = Talk(planner, stranger)
    talk.press(talk.say("cancel order DH1002"))
    Grant.objects.all().delete()

    assert "make sure that this is the buyer" in lan.settle("approve").text
    assert status("DH1002") == "confirmed"
    lan.settle("approve", verified="on")
    assert status("DH1002") == "cancelled"


def test_support_staff_get_one_mail_without_the_customers_words(return_asked, talk, lan, auditor, settings, mailoutbox):
    tasks.tick()
    assert mailoutbox == []

    settings.MAIL_IS_SET_UP, settings.PUBLIC_URL = True, "https://help.shop.example"
    tasks.tick()
    tasks.tick()
    [mail] = mailoutbox
    assert mail.to == ["lan@shop.example"]
    assert f"Return · DH1004\nhttps://help.shop.example/admin/desk/conversation/{talk.id}/" in mail.body
    assert "size" not in mail.body


def test_a_mail_that_failed_is_sent_later(return_asked, lan, settings, mailoutbox, tmp_path):
    (tmp_path / "not-a-folder").touch()
    working, settings.MAIL_IS_SET_UP = settings.EMAIL_BACKEND, True
    settings.EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
    settings.EMAIL_FILE_PATH = tmp_path / "not-a-folder"
    tasks.tick()
    assert mailoutbox == []
    settings.EMAIL_BACKEND = working
    tasks.tick()
    assert len(mailoutbox) == 1
