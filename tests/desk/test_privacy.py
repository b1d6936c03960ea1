import json
from datetime import timedelta

import pytest
from django.apps import apps
from django.db.models import F

from orders.models import Order, Policy
from supportbot.chat.models import Card, Conversation, Lesson, Message, StaffRequest, ToolCall
from supportbot.desk import tasks
from supportbot.desk.models import Retention
from supportbot.desk.teaching import corrections
from tests.talk import Talk

SECRET = "zanzibar"


def tables_with(word):
    return {model.__name__ for model in apps.get_models() if word in str(list(model._base_manager.values())).lower()}


def age(days):
    dated = {
        Message: ["created_at"],
        ToolCall: ["created_at"],
        Card: ["expires_at"],
        Conversation: ["created_at", "active_at"],
        StaffRequest: ["created_at", "settled_at"],
    }
    for model, fields in dated.items():
        model.objects.update(**{field: F(field) - timedelta(days=days) for field in fields})


@pytest.fixture
def chatted(talk, lan):
    """The secret has reached every place that keeps a customer's words."""
    question = talk.say(f"what is your warranty policy in {SECRET}?")
    talk.post(f"/api/messages/{question['id']}/rating", rating=-1)
    corrections.correct([question["id"]], "search_policies", lan.user, Policy.objects.first())
    talk.press(talk.say(f"I want to return order DH1004 because it smells of {SECRET}"))
    assert tables_with(SECRET) >= {"Message", "Card", "ToolCall", "Lesson", "Policy"}


def test_the_export_holds_their_words_and_nobody_elses(chatted, talk, planner, an, binh, owner):
    talk.say("where is DH2001?")
    Talk(planner, binh).say("hello from timbuktu")
    text = b"".join(owner.get(f"/admin/desk/personaldata/{an.pk}/export/").streaming_content).decode()
    export = json.loads(text)
    assert all(SECRET in str(export[part]) for part in ("messages", "cards", "calls", "taught_phrases"))
    assert "timbuktu" not in text
    assert "not_theirs" not in text


def test_erasing_leaves_no_word_but_the_log_keeps_that_calls_happened(chatted, planner, an, binh, owner):
    Talk(planner, binh).say("where is DH2001? I am in timbuktu")
    logged, orders = (
        list(ToolCall.objects.order_by("pk").values("created_at", "tool", "outcome")),
        Order.objects.count(),
    )
    owner.post(f"/admin/desk/personaldata/{an.pk}/erase/")
    assert tables_with(SECRET)

    owner.post(f"/admin/desk/personaldata/{an.pk}/erase/", {"sure": "on"})
    assert tables_with(SECRET) == set()
    assert list(ToolCall.objects.order_by("pk").values("created_at", "tool", "outcome")) == logged
    assert list(ToolCall.objects.filter(erased=False).values_list("customer", "order_key")) == [(binh.pk, "DH2001")]
    assert tables_with("timbuktu")
    assert Order.objects.count() == orders
    assert "Erased" in owner.read("/admin/chat/toolcall/")
    assert "Erased · owner" in owner.read(f"/admin/desk/personaldata/{an.pk}/change/")
    assert "have been erased" in owner.read("/admin/desk/correction/taught/")


def test_nothing_expires_until_a_period_is_set(chatted, lan, owner):
    lan.settle("approve")
    age(days=4000)
    before = tables_with(SECRET)
    form = owner.get("/admin/desk/retention/").url
    tasks.tick()
    assert tables_with(SECRET) == before

    assert "errors" in owner.post(form, {"days": 0}).text
    owner.post(form, {"days": 30})
    tasks.tick()
    assert tables_with(SECRET) == {"Lesson", "Policy"}
    assert not Conversation.objects.exists()


def test_a_taught_phrase_can_be_erased_after_its_chat_expired(chatted, an, lan, owner):
    lan.settle("approve")
    age(days=31)
    Retention.objects.create(days=30)
    tasks.tick()
    assert SECRET in lan.read("/admin/desk/correction/taught/")
    owner.post(f"/admin/desk/personaldata/{an.pk}/erase/", {"sure": "on"})
    assert not Lesson.objects.exists()
    assert tables_with(SECRET) == set()


def test_a_chat_still_in_use_loses_only_its_old_part(chatted, talk, lan):
    lan.settle("approve")
    age(days=31)
    talk.say("where is DH1001?")
    Retention.objects.create(days=30)
    tasks.tick()
    assert tables_with(SECRET) == {"Lesson", "Policy"}
    assert [message["role"] for message in talk.messages()] == ["customer", "bot"]
    assert ToolCall.objects.get(erased=False).order_key == "DH1001"


def test_an_open_request_outlives_the_period(chatted, talk, lan):
    age(days=31)
    Retention.objects.create(days=30)
    tasks.tick()
    lan.settle("approve")
    assert "accepted the return" in talk.messages()[-1]["text"]
