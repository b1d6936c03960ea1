from datetime import timedelta

from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from supportbot.chat.models import Message, ToolCall
from supportbot.desk import tasks
from supportbot.desk.models import Day, Retention
from tests.talk import Talk


def figures(staff, days=7):
    Day.objects.exclude(recount_at=None).update(recount_at=timezone.now())
    tasks.tick()
    return staff.get(f"/admin/?days={days}").context


def counts(parts):
    return {part.key: part.count for part in parts if part.count}


def test_conversations_are_counted_by_who_settled_them(planner, an, lan):
    helped, let_down, handed_over, joined, _silent = (Talk(planner, an) for _ in range(5))
    for talk, rating in ((helped, 1), (let_down, -1)):
        talk.post(f"/api/messages/{talk.say('where is DH1001?')['id']}/rating", rating=rating)
    handed_over.say("let me talk to a person")
    lan.do(handed_over, "take")
    joined.say("hello")
    lan.do(joined, "take")
    Message.objects.filter(conversation=joined.id, role="bot").update(planner="model")

    shown = figures(lan)
    assert counts(shown["endings"]) == {"bot": 1, "staff": 2, "unsettled": 1}
    assert list(shown["tiles"].values()) == [4, "25%", "25%", "50%"]
    assert counts(shown["charts"]["Wait for staff"]) == {"0": 1}


def test_waits_fall_in_their_ranges(talk, lan):
    for seconds in (0.5, 5, 60):
        reply = Message.objects.get(pk=talk.say("hello")["id"])
        Message.objects.filter(reply=reply).update(created_at=reply.created_at - timedelta(seconds=seconds))
    parts = figures(lan)["charts"]["Wait for the bot's reply"]
    assert {part.label: part.count for part in parts} == {"0–1 s": 1, "1–3 s": 0, "3–10 s": 1, "> 10 s": 1}


def test_outcomes_and_those_who_keep_trying_other_peoples_codes(talk, planner, an, binh, lan):
    for code in ("DH2001", "DH2002", "DH3001", "DH9999", "DH1001"):
        talk.say(f"where is {code}?")
    Talk(planner, binh).say("where is DH1001?")
    shown = figures(lan)
    [(_name, total, parts)] = shown["tools"]
    assert (total, counts(parts)) == (6, {"ok": 1, "not_found": 5})
    assert shown["suspects"] == [(an, 3)]
    assert (
        len(
            lan.get(f"/admin/chat/toolcall/?customer__id__exact={an.pk}&note__exact=not_theirs")
            .context["cl"]
            .result_list
        )
        == 3
    )


def test_a_past_day_keeps_its_counts_after_its_chats_are_gone(talk, lan):
    talk.say("where is DH1001?")
    for model in (Message, ToolCall):
        model.objects.update(created_at=F("created_at") - timedelta(days=10))
    Retention.objects.create(days=1)
    assert figures(lan, days=7)["tiles"]["Conversations"] == 0
    assert not Message.objects.exists()
    assert figures(lan, days=30)["tiles"]["Conversations"] == 1


def test_the_page_reads_neither_the_log_nor_the_messages(talk, lan):
    talk.say("where is DH1001?")
    tasks.tick()
    with CaptureQueriesContext(connection) as queries:
        assert "Conversations by day" in lan.read("/admin/?days=nonsense")
    assert not [query for query in queries if "chat_toolcall" in query["sql"] or "chat_message" in query["sql"]]
